const assert = require('node:assert/strict')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { test } = require('node:test')
const { Vec3 } = require('vec3')
const { World, becomes, eventually, totals } = require('./harness')

const at = (x, y, z) => new Vec3(x, 64 + y, z)

async function started(context, options) {
  const world = new World()
  context.after(() => world.stop())
  return world.start(options)
}

test('blocks, players, containers, items and the time outlast a restart', async (context) => {
  const saveDir = fs.mkdtempSync(path.join(os.tmpdir(), 'crofter-save-'))
  const first = await started(context, { saveDir })
  const before = await first.join('Keeper', at(20, 0, 20))
  await first.give(before, 'iron_axe', 1, { damage: 7 })
  await first.setBlock(at(22, 0, 20), 'chest')
  await first.ask('stock', { at: at(22, 0, 20), items: [{ item: 'bread', count: 5 }] })
  await first.setBlock(at(18, 0, 20), 'furnace')
  await first.ask('stock', { at: at(18, 0, 20), items: [{ item: 'sand' }, { item: 'coal' }] })
  for (const x of [26, 28]) await first.ask('drop_item', { at: at(x, 0, 20), item: x === 26 ? 'apple' : 'stick' })
  await first.ask('set_time', { time: 15000 })
  await eventually(async () => (await first.block(at(18, 0, 20))).properties.lit)
  await first.stop()

  // Five minutes would be a long test, so the stick is made old in the save.
  const file = path.join(saveDir, 'practice.json')
  const save = JSON.parse(fs.readFileSync(file))
  Object.values(save.entities)
    .flat()
    .find(({ data }) => data.stack?.name === 'stick').fields.age = 5990
  fs.writeFileSync(file, JSON.stringify(save))

  const second = await started(context, { saveDir })
  context.after(() => fs.rmSync(saveDir, { recursive: true }))
  const bot = await second.join('Keeper')
  assert.deepEqual(bot.entity.position.floored(), at(20, 0, 20))
  assert.deepEqual([bot.heldItem.name, bot.heldItem.durabilityUsed, bot.time.timeOfDay], ['iron_axe', 7, 15000])
  const chest = await bot.openContainer(bot.blockAt(at(22, 0, 20)))
  assert.deepEqual(totals(chest.containerItems()), { bread: 5 })
  await becomes(async () => totals(await second.ask('container', { at: at(18, 0, 20) })), { glass: 1 })
  assert.deepEqual(await second.dropped(at(20, 0, 20)), { apple: 1 })
})

test('chunks left behind are unloaded, and come back as they were', async (context) => {
  const world = await started(context)
  const bot = await world.join('Rover', at(200, 0, 0))
  await world.setBlock(at(203, 0, 0), 'gold_block')
  await world.ask('drop_item', { at: at(205, 0, 0), item: 'apple' })
  for (const x of [400, 600, 800]) await world.teleport(bot, at(x, 0, 0))
  assert.equal(bot.blockAt(at(203, 0, 0)), null)
  await eventually(async () => (await world.ask('status')).chunks <= bot.world.getColumns().length + 1)
  await becomes(() => world.dropped(at(200, 0, 0)), {})
  await world.teleport(bot, at(200, 0, 0))
  assert.equal(bot.blockAt(at(203, 0, 0)).name, 'gold_block')
  await eventually(() => bot.nearestEntity()?.getDroppedItem()?.name === 'apple')
})
