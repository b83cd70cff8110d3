const assert = require('node:assert/strict')
const { once } = require('node:events')
const { becomes, eventually, packets, practice, totals } = require('./harness')

const test = practice()

/** What lies about or has been picked up, apart from the tool. */
async function loot(world, bot, middle) {
  await world.settle(bot)
  const stacks = (await world.entities('item', middle)).map(({ data }) => data.stack)
  const { slots } = await world.player(bot)
  return totals([...stacks, ...Object.values(slots)].filter(({ name }) => !/axe$|shovel$|shears/.test(name)))
}

async function digAway(world, bot, position) {
  await bot.dig(bot.blockAt(position), true)
  await becomes(() => world.blockName(position), 'air')
}

test("each block takes the game's time with each tool", async ({ world, bot, at, subtest }) => {
  // Told at once that the dig is over, the game breaks the block when its full time is up. A flower broken in the
  // same breath marks the tick at which it began.
  for (const [block, tool, ticks] of [
    ['iron_ore', 'stone_pickaxe', 23],
    ['obsidian', 'diamond_pickaxe', 188],
    ['stone', 'wooden_pickaxe', 23],
    ['oak_log', 'stone_pickaxe', 60],
    ['oak_log', 'iron_axe', 10],
  ]) {
    await subtest(`${block} with ${tool}`, async () => {
      await world.setBlock(at(3, 0, 0), block)
      await world.setBlock(at(-3, 0, 0), 'poppy')
      await world.hold(bot, tool)
      bot._client.socket.cork()
      for (const [status, location] of [
        [0, at(-3, 0, 0)],
        [0, at(3, 0, 0)],
        [2, at(3, 0, 0)],
      ]) {
        bot._client.write('block_dig', { status, location, face: 1, sequence: 0 })
      }
      setImmediate(() => bot._client.socket.uncork())
      await becomes(() => world.blockName(at(3, 0, 0)), 'air')
      const [began, ended] = (await world.ask('changes', { by: bot.username })).slice(-2)
      assert.equal(ended.tick - began.tick + 1, ticks)
    })
  }
})

test('ore drops only for a good enough pickaxe', async ({ world, bot, at }) => {
  await world.fill(at(3, 0, 0), at(3, 0, 1), 'iron_ore')
  await world.hold(bot, 'golden_pickaxe')
  for (const status of [0, 2]) bot._client.write('block_dig', { status, location: at(3, 0, 0), face: 1, sequence: 0 })
  await becomes(() => world.blockName(at(3, 0, 0)), 'air')
  assert.deepEqual(await loot(world, bot, at(0, 0, 0)), {})
  await world.hold(bot, 'stone_pickaxe')
  await digAway(world, bot, at(3, 0, 1))
  await becomes(() => loot(world, bot, at(0, 0, 0)), { raw_iron: 1 })
})

test('a tool breaks at its last use', async ({ world, bot, at }) => {
  await world.fill(at(3, 0, 0), at(3, 0, 1), 'dirt')
  await world.hold(bot, 'wooden_shovel', 1, { damage: 57 })
  await digAway(world, bot, at(3, 0, 0))
  await eventually(() => bot.heldItem.durabilityUsed === 58)
  await digAway(world, bot, at(3, 0, 1))
  await eventually(async () => !(await world.inventory(bot)).wooden_shovel && bot.heldItem?.name !== 'wooden_shovel')
})

test('grass gives seeds one time in eight, and shears take leaves whole', async ({ world, bot, at }) => {
  for (let round = 0; round < 16; round++) {
    await world.fill(at(-2, 0, -2), at(2, 0, 2), 'short_grass')
    for (let cell = 0; cell < 25; cell++) {
      const location = at((cell % 5) - 2, 0, Math.floor(cell / 5) - 2)
      bot._client.write('block_dig', { status: 0, location, face: 1, sequence: 0 })
    }
    await world.settle(bot)
  }
  // 50 are expected of 400, give or take 6.6.
  await eventually(async () => (await world.entities('item', at(0, 0, 0))).every(({ data }) => !data.pickupDelay))
  const { wheat_seeds: seeds } = await loot(world, bot, at(0, 0, 0))
  assert.ok(seeds > 20 && seeds < 80, `${seeds} seeds`)
  await world.setBlock(at(3, 1, 0), 'oak_leaves', { persistent: true })
  await world.hold(bot, 'shears')
  await digAway(world, bot, at(3, 1, 0))
  await eventually(async () => (await loot(world, bot, at(0, 0, 0))).oak_leaves === 1)
})

test('dropped items fall, merge, and wait for room in the inventory', async ({ world, bot, at }) => {
  for (const count of [2, 3]) await world.ask('drop_item', { at: at(5.5, 4, 0.5), item: 'apple', count })
  const apples = async () =>
    (await world.entities('item', at(0, 0, 0))).map(({ data, position }) => [data.stack.count, position[1]])
  await becomes(apples, [[5, 64]])
  await world.give(bot, 'dirt', 35 * 64)
  await world.give(bot, 'apple', 62)
  const collected = packets(bot, 'collect')
  await world.teleport(bot, at(5.5, 0, 0.5))
  await becomes(apples, [[3, 64]])
  await world.ask('clear_inventory', { player: bot.username })
  await becomes(() => world.inventory(bot), { apple: 3 })
  await becomes(() => collected.map(({ pickupItemCount }) => pickupItemCount), [3])
})

test('a thrown item cannot be picked up for two seconds', async ({ world, bot }) => {
  await world.give(bot, 'apple')
  await world.teleport(bot, bot.entity.position, { pitch: 90 })
  const { age: thrownAfter } = await world.ask('status')
  const collected = once(bot, 'playerCollect')
  await bot.tossStack(bot.heldItem)
  await collected
  assert.ok((await world.ask('status')).age - thrownAfter >= 40)
  assert.deepEqual(await world.inventory(bot), { apple: 1 })
})

test('dropped items rise in water and burn in lava', async ({ world, at }) => {
  await world.fill(at(5, -3, 0), at(5, -1, 0), 'water')
  await world.setBlock(at(-5, -1, 0), 'lava')
  await world.ask('drop_item', { at: at(5.5, -3, 0.5), item: 'apple' })
  await world.ask('drop_item', { at: at(-4.5, 1, 0.5), item: 'stick' })
  await eventually(async () => (await world.entities('item', at(5, 0, 0), 2))[0].position[1] > 63.5)
  await becomes(() => world.dropped(at(0, 0, 0)), { apple: 1 })
})
