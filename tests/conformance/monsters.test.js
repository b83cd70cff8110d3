const assert = require('node:assert/strict')
const nodeTest = require('node:test')
const { Vec3 } = require('vec3')
const { World, becomes, eventually, packets, practice } = require('./harness')

const MIDNIGHT = 18000
const onPlot = practice()

async function monstersIn(world) {
  return (await world.ask('entities')).filter(({ kind }) => /zombie|skeleton|creeper/.test(kind))
}

/** Each test ends in peace, so that its monsters cannot wander into the next. */
function test(name, play) {
  onPlot(name, async (scene) => {
    try {
      await play(scene)
    } finally {
      await scene.world.ask('set_rules', { rules: { difficulty: 'peaceful' } })
      await becomes(() => monstersIn(scene.world), [])
    }
  })
}

const hurts = (world, bot) => world.ask('hurts', { victim: bot.username })

/** Spawns a monster that the bot can see. */
async function summon(world, bot, kind, cell, { time = MIDNIGHT, difficulty = 'normal', ...data } = {}) {
  await world.ask('set_rules', { rules: { difficulty } })
  await world.ask('set_time', { time })
  const id = await world.ask('spawn_entity', { kind, at: cell.offset(0.5, 0, 0.5), data })
  return eventually(() => bot.entities[id])
}

test('a zombie comes round a wall, strikes by the difficulty, and can be slain', async ({ world, bot, at }) => {
  await world.fill(at(3, 0, -2), at(3, 0, 2), 'oak_fence')
  await world.hold(bot, 'diamond_sword')
  const struckBy = []
  bot.on('entityHurt', (entity, source) => entity === bot.entity && struckBy.push(source))
  const zombie = await summon(world, bot, 'zombie', at(5, 0, 0), { difficulty: 'hard' })
  await eventually(() => struckBy[0] === zombie)
  const [{ amount, type }] = await hurts(world, bot)
  assert.deepEqual([amount, type], [4.5, 'mob_attack'])
  let slain = false
  bot.on('entityDead', (entity) => {
    slain ||= entity === zombie
  })
  await eventually(async () => {
    await world.ask('set_vitals', { player: bot.username, health: 20 })
    if (!slain) bot.attack(zombie)
    await world.ticks(13)
    return slain
  })
  await eventually(() => !zombie.isValid)
})

test('a zombie leaves a scripted player alone, and a player behind a closed door', async ({ world, bot, at }) => {
  await world.fill(at(-1, 0, -1), at(1, 2, 1), 'stone')
  await world.fill(at(0, 0, 0), at(0, 1, 0), 'air')
  const door = (half, y) => ({ at: at(1, y, 0), name: 'oak_door', properties: { half, facing: 'west' } })
  await world.ask('set_blocks', { blocks: [door('lower', 0), door('upper', 1)] })
  await world.ask('add_player', { player: 'Alex' })
  await world.ask('teleport', { player: 'Alex', to: at(3.5, 0, 1.5) })
  const zombie = await summon(world, bot, 'zombie', at(3, 0, 0))
  await world.ticks(80)
  assert.equal((await hurts(world, bot)).filter(({ attacker }) => attacker).length, 0)
  assert.deepEqual(await world.ask('hurts', { victim: 'Alex' }), [])
  // With nobody to hunt it may have strolled behind the hut, from where it would not see Alex.
  await world.ask('teleport', { player: 'Alex', to: zombie.position.offset(0, 4, 0) })
  await world.ask('make_mortal', { player: 'Alex' })
  await eventually(async () =>
    (await world.ask('hurts', { victim: 'Alex' })).some(({ attacker }) => attacker === 'zombie'),
  )
  await world.ask('player_leave', { player: 'Alex' })
})

test('a skeleton shoots, and a raised shield takes its arrows', async ({ world, bot, at }) => {
  await world.give(bot, 'shield', 1, { slot: 45 })
  await world.teleport(bot, at(0.5, 0, 0.5), { yaw: 0 })
  bot.activateItem(true)
  const skeleton = await summon(world, bot, 'skeleton', at(0, 0, 6))
  await eventually(async () => (await world.player(bot)).slots[45].damage)
  assert.equal(skeleton.heldItem.name, 'bow')
  assert.deepEqual(await hurts(world, bot), [])
  bot.deactivateItem()
  const { type, attacker, amount } = await eventually(async () => (await hurts(world, bot))[0])
  assert.deepEqual([type, attacker], ['arrow', 'skeleton'])
  assert.ok(amount >= 3 && amount <= 5)
})

test('a creeper hisses, then blows up the ground and the player but not obsidian', async ({ world, bot, at }) => {
  await world.setBlock(at(3, -2, 0), 'obsidian')
  const sounds = packets(bot, 'sound_effect')
  const blasts = packets(bot, 'explosion')
  const creeper = await summon(world, bot, 'creeper', at(6, 0, 0))
  await eventually(() => blasts.length && !creeper.isValid)
  // minecraft-data counts sounds from 1, and the game from 0.
  assert.equal(bot.registry.sounds[sounds[0].sound.soundId + 1].name, 'entity.creeper.primed')
  assert.equal(creeper.metadata[16], 1)
  const [{ amount, attacker }] = await hurts(world, bot)
  // In the open, 16.75 at three blocks and 19.6 at 2.6; it slides a little after it stops.
  assert.ok(attacker === 'creeper' && amount > 16.7 && amount < 19.7, `${amount}`)
  assert.ok(blasts[0].playerKnockback.x < 0)
  const broken = await world.ask('changes', { by: 'creeper' })
  assert.ok(broken.length > 9 && broken.every(({ before }) => before !== 'obsidian'))
})

test("a creeper's fuse dies down when its prey gets out of sight", async ({ world, bot, at }) => {
  // The creeper will not cross magma. A scripted player walks past it, since its pace is not at the machine's mercy.
  await world.fill(at(-1, -1, -11), at(1, -1, -9), 'magma_block')
  await world.setBlock(at(0, -1, -10), 'stone')
  await world.fill(at(1, 0, -11), at(9, 2, -11), 'stone')
  await world.ask('add_player', { player: 'Sam' })
  await world.ask('make_mortal', { player: 'Sam' })
  await world.ask('teleport', { player: 'Sam', to: at(-5.5, 0, -12) })
  await world.fill(at(-2, 0, -8), at(2, 2, -8), 'stone')
  const creeper = await summon(world, bot, 'creeper', at(0, 0, -10))
  const fuse = []
  bot.on('entityUpdate', (entity) => entity === creeper && entity.metadata[16] === 1 && fuse.push('lit'))
  await world.ticks(10)
  await world.ask('player_walk', { player: 'Sam', to: at(5.5, 0, -12) })
  await world.ticks(30)
  await world.settle(bot)
  assert.deepEqual([fuse[0], creeper.metadata[16], creeper.isValid], ['lit', -1, true])
  await world.ask('player_leave', { player: 'Sam' })
})

test('a zombie burns by day, unless it is under a roof', async ({ world, bot, at }) => {
  await world.fill(at(3, 0, -1), at(5, 2, 1), 'glass')
  await world.fill(at(4, 0, 0), at(4, 1, 0), 'air')
  await world.setBlock(at(4, 2, 0), 'oak_slab')
  const zombie = await summon(world, bot, 'zombie', at(4, 0, 0), { time: 6000 })
  await world.ticks(120)
  assert.equal(zombie.metadata[9], 20)
  await world.setBlock(at(4, 2, 0), 'glass')
  await eventually(() => zombie.metadata[0] & 1 && zombie.metadata[9] < 20)
})

test('a monster far from every player is gone, unless it is persistent', async ({ world, bot, at }) => {
  const kept = await summon(world, bot, 'creeper', at(9, 0, 0), { still: true, persistent: true })
  await world.ask('spawn_entity', { kind: 'creeper', at: at(-9, 0, 0), data: { still: true } })
  await world.setBlock(at(0, 139, 0), 'glass')
  await world.teleport(bot, at(0.5, 140, 0.5))
  await becomes(async () => (await world.ask('entities', { kind: 'creeper' })).map(({ id }) => id), [kept.id])
})

nodeTest.test('monsters appear in the dark, away from players and torches, up to a cap', async (context) => {
  const world = await new World().start({ viewDistance: 3 })
  context.after(() => world.stop())
  await world.join('Watcher')
  const torches = []
  for (let x = -79; x < 80; x += 11) for (let z = 3; z < 80; z += 11) torches.push({ at: [x, 64, z], name: 'torch' })
  await world.ask('set_blocks', { blocks: torches })
  const monsters = () => monstersIn(world)
  await world.ask('set_rules', { rules: { spawnMobs: true } })
  await world.ticks(200)
  assert.deepEqual(await monsters(), [])

  const { chunks } = await world.ask('status')
  await world.ask('set_time', { time: MIDNIGHT })
  const firstSeen = new Map()
  await eventually(async () => {
    for (const monster of await monsters()) if (!firstSeen.has(monster.id)) firstSeen.set(monster.id, monster)
    return firstSeen.size >= 8
  })
  for (const { position, age } of firstSeen.values()) {
    const walked = age * 0.15
    assert.ok(
      new Vec3(...position).distanceTo(new Vec3(0.5, 64, 0.5)) + walked > 24 && position[2] - walked < 0,
      `${position}`,
    )
  }
  assert.ok((await monsters()).length <= (chunks * 70) / 289)
  await world.ask('set_rules', { rules: { difficulty: 'peaceful' } })
  await becomes(monsters, [])
  assert.deepEqual(
    world.events.filter(({ event }) => event === 'fault'),
    [],
  )
})
