const assert = require('node:assert/strict')
const { hands } = require('./hands')
const { becomes, eventually, practice } = require('./harness')

const test = practice({}, { together: true })

async function useBucket(scene, item, point) {
  const { world, bot, at } = scene
  await world.hold(bot, item)
  await hands(scene).lookAt(at(...point))
  bot.activateItem()
  await world.settle(bot)
  return (await world.player(bot)).held.name
}

const count = async ({ world, at }, name) =>
  (await world.ask('find_blocks', { from: at(-14, -3, -14), to: at(14, 5, 14), name })).length

test('water runs seven blocks, washes a torch away, and dries up without its source', async (scene) => {
  const { set, is, turnsTo, loot } = hands(scene)
  await set([6, 0, 4], 'torch')
  await set([6, 0, 6], 'water')
  await turnsTo([13, 0, 6], 'water', { level: 7 })
  await scene.world.ticks(15)
  assert.equal(await count(scene, 'water'), 113)
  await is([7, 0, 7], 'water', { level: 2 })
  assert.deepEqual(await loot(), { torch: 1 })
  await set([6, 0, 6], 'air')
  await becomes(() => count(scene, 'water'), 0)
})

test('water makes for the nearest drop', async (scene) => {
  const { set, turnsTo } = hands(scene)
  await set([7, -1, 4], 'air')
  await set([4, 0, 4], 'water')
  await turnsTo([7, -1, 4], 'water', { level: 8 })
  await scene.world.ticks(15)
  assert.equal(await count(scene, 'water'), 5)
})

test('a bucket takes only a source, and two sources renew a third', async (scene) => {
  const { world, at } = scene
  const { is, turnsTo } = hands(scene)
  await world.fill(at(1, -1, -1), at(1, -1, 1), 'air')
  assert.equal(await useBucket(scene, 'water_bucket', [1.9, -0.5, -0.5]), 'bucket')
  await turnsTo([1, -1, 1], 'water', { level: 2 })
  assert.equal(await useBucket(scene, 'bucket', [1.9, -0.5, 1.5]), 'bucket')
  await useBucket(scene, 'water_bucket', [1.9, -0.5, 1.5])
  await turnsTo([1, -1, 0], 'water', { level: 0 })
  assert.equal(await useBucket(scene, 'bucket', [1.5, -0.2, 0.5]), 'water_bucket')
  await turnsTo([1, -1, 0], 'water', { level: 0 })
  assert.equal(await useBucket(scene, 'lava_bucket', [7.5, 0, 0.5]), 'lava_bucket')
  await is([7, 0, 0], 'air')
})

test('a slab placed in water holds it until a bucket takes it', async (scene) => {
  const { set, use, is } = hands(scene)
  await set([1, -1, 0], 'water')
  await use('oak_slab', [1, -2, 0])
  await is([1, -1, 0], 'oak_slab', { waterlogged: true })
  assert.equal(await useBucket(scene, 'bucket', [1.5, -0.2, 0.5]), 'water_bucket')
  await is([1, -1, 0], 'oak_slab', { waterlogged: false })
})

test('lava creeps three blocks, and water makes obsidian and cobblestone of it', async (scene) => {
  const { world } = scene
  const { set, is, turnsTo } = hands(scene)
  const { age } = await world.ask('status')
  await set([8, 0, 8], 'lava')
  await turnsTo([11, 0, 8], 'lava', { level: 6 })
  assert.ok((await world.ask('status')).age - age >= 90)
  await world.ticks(35)
  assert.equal(await count(scene, 'lava'), 25)
  await set([8, 1, 8], 'water')
  await is([8, 0, 8], 'obsidian')
  await turnsTo([9, 0, 8], 'cobblestone')
})

test('lava that falls on water makes stone', async (scene) => {
  const { set, turnsTo } = hands(scene)
  await set([8, -1, 8], 'water')
  await set([8, 1, 8], 'lava')
  await turnsTo([8, -1, 8], 'stone')
})

test('a column of gravel falls when it is undermined, and sand breaks on a torch', async (scene) => {
  const { world, bot, at } = scene
  const { set, is, turnsTo, loot } = hands(scene)
  const spawned = []
  bot.on('entitySpawn', ({ name }) => spawned.push(name))
  await set([3, 2, 0], 'dirt')
  await world.fill(at(3, 3, 0), at(3, 5, 0), 'gravel')
  await world.ticks(5)
  await is([3, 3, 0], 'gravel')
  await set([3, 2, 0], 'air')
  await turnsTo([3, 2, 0], 'gravel')
  assert.equal(await count(scene, 'gravel'), 3)
  await eventually(() => spawned.includes('falling_block'))
  await set([-3, 0, 0], 'torch')
  await set([-3, 3, 0], 'sand')
  await becomes(loot, { sand: 1 })
  await is([-3, 0, 0], 'torch')
})
