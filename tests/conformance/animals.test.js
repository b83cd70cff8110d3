const assert = require('node:assert/strict')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const nodeTest = require('node:test')
const { Vec3 } = require('vec3')
const { World, becomes, eventually, practice, totals } = require('./harness')

const BABY = 16
const WOOL = 17
const test = practice({}, { together: true })

async function summon(world, bot, kind, cell, data = {}) {
  const id = await world.ask('spawn_entity', { kind, at: cell.offset(0.5, 0, 0.5), data })
  return eventually(() => bot.entities[id])
}

/** A fence around the blocks between two corners. */
async function pen(world, low, high) {
  const blocks = []
  for (let x = low.x - 1; x <= high.x + 1; x++) {
    for (let z = low.z - 1; z <= high.z + 1; z++) {
      const [onSide, onEnd] = [x < low.x || x > high.x, z < low.z || z > high.z]
      const along = { north: onSide && z >= low.z, south: onSide && z <= high.z }
      const across = { west: onEnd && x >= low.x, east: onEnd && x <= high.x }
      if (onSide || onEnd) blocks.push({ at: [x, low.y, z], name: 'oak_fence', properties: { ...along, ...across } })
    }
  }
  await world.ask('set_blocks', { blocks })
}

/** What the bot carries and what lies around it. */
async function goods(world, bot) {
  const { slots, position } = await world.player(bot)
  const lying = await world.entities('item', new Vec3(...position))
  return totals([...Object.values(slots), ...lying.map(({ data }) => data.stack)])
}

test('a pig follows a carrot up a step, but not through a fence', async ({ world, bot, at }) => {
  await pen(world, at(3, 0, -1), at(6, 0, 1))
  await world.fill(at(-4, 0, -9), at(-4, 0, 9), 'stone')
  await world.hold(bot, 'carrot')
  const penned = await summon(world, bot, 'pig', at(6, 0, 0))
  const free = await summon(world, bot, 'pig', at(-7, 0, 0))
  await eventually(() => free.position.distanceTo(bot.entity.position) < 2.7 && penned.position.x < at(4, 0, 0).x)
  await world.ticks(100)
  assert.ok(penned.position.x > at(2.5, 0, 0).x)
})

test('a cow wanders, and gives milk', async ({ world, bot, at }) => {
  await pen(world, at(1, 0, -1), at(3, 0, 1))
  const cow = await summon(world, bot, 'cow', at(2, 0, 0))
  await eventually(() => cow.position.distanceTo(at(2.5, 0, 0.5)) > 0.5)
  await world.hold(bot, 'bucket', 2)
  await bot.activateEntity(cow)
  await becomes(() => world.inventory(bot), { bucket: 1, milk_bucket: 1 })
})

test('two fed cows have a calf, and then will not eat', async ({ world, bot, at }) => {
  await pen(world, at(1, 0, -1), at(3, 0, 1))
  await world.hold(bot, 'wheat', 5)
  const cows = [await summon(world, bot, 'cow', at(2, 0, -1)), await summon(world, bot, 'cow', at(2, 0, 1))]
  for (const cow of cows) bot.useOn(cow)
  await eventually(() => bot.nearestEntity(({ name, metadata }) => name === 'cow' && metadata[BABY]))
  for (const cow of cows) bot.useOn(cow)
  await world.settle(bot)
  assert.deepEqual(await world.inventory(bot), { wheat: 3 })
  assert.equal((await world.entities('cow', at(0, 0, 0))).length, 3)
})

test('a chick grows up and lays an egg', async ({ world, bot, at }) => {
  await pen(world, at(4, 0, 0), at(5, 0, 1))
  const chick = await summon(world, bot, 'chicken', at(4, 0, 0), { growsIn: 200, laysIn: 20 })
  assert.equal(chick.metadata[BABY], true)
  await becomes(() => world.dropped(at(0, 0, 0)), { egg: 1 })
  await becomes(() => chick.metadata[BABY], false)
})

test('a sheep is shorn once, and a lamb grazes its wool back', async ({ world, bot, at }) => {
  await world.hold(bot, 'shears')
  const sheep = await summon(world, bot, 'sheep', at(3, 0, 0), { colour: 'black', still: true })
  bot.useOn(sheep)
  bot.useOn(sheep)
  await becomes(() => sheep.metadata[WOOL], 0x1f)
  assert.equal((await world.player(bot)).held.damage, 1)
  assert.ok([1, 2, 3].includes((await goods(world, bot)).black_wool))
  const lamb = await summon(world, bot, 'sheep', at(-8, 0, 0), { colour: 'white', sheared: true, baby: true })
  await becomes(() => lamb.metadata[WOOL], 0)
  assert.equal((await world.ask('changes', { by: 'sheep' }))[0].after, 'dirt')
})

test('a struck sheep bolts, and a slain one drops mutton and wool', async ({ world, bot, at }) => {
  await world.hold(bot, 'iron_axe')
  const slain = await summon(world, bot, 'sheep', at(2, 0, 0), { colour: 'brown', still: true })
  await world.ticks(25)
  bot.attack(slain)
  await eventually(() => !slain.isValid)
  const { mutton, ...rest } = await goods(world, bot)
  assert.deepEqual([[1, 2].includes(mutton), rest], [true, { iron_axe: 1, brown_wool: 1 }])
  await world.hold(bot, 'wheat')
  const struck = await summon(world, bot, 'sheep', at(-2, 0, 0))
  // The wheat keeps it from strolling, and the blow alone moves it less than three blocks.
  let [run, last] = [0, struck.position.clone()]
  bot.on('entityMoved', () => {
    run += struck.position.xzDistanceTo(last)
    last = struck.position.clone()
  })
  bot.attack(struck)
  await eventually(() => run > 5)
})

nodeTest.test('herds come with the land, once, and are saved with it', async (context) => {
  const saveDir = fs.mkdtempSync(path.join(os.tmpdir(), 'crofter-herds-'))
  context.after(() => fs.rmSync(saveDir, { recursive: true }))
  async function visit() {
    const world = await new World().start({ saveDir, rules: { spawnMobs: true } })
    try {
      await world.ask('find_blocks', { from: [0, 64, 0], to: [127, 64, 127] })
      return (await world.ask('entities')).map(({ kind, position }) => `${kind} ${position}`).sort()
    } finally {
      await world.stop()
    }
  }
  const first = await visit()
  assert.ok(first.length >= 8 && first.every((animal) => /^(cow|sheep|pig|chicken) /.test(animal)))
  assert.deepEqual(await visit(), first)
})
