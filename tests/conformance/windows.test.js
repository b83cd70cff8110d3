const assert = require('node:assert/strict')
const { once } = require('node:events')
const { Vec3 } = require('vec3')
const { becomes, eventually, packets, practice, totals } = require('./harness')

const test = practice()
const UP = new Vec3(0, 1, 0)
const idOf = (bot, name) => bot.registry.itemsByName[name].id

/** Clicks without Mineflayer's own guesses, and returns once the server's answer has arrived. */
async function click(world, bot, slot, mouseButton, mode) {
  const windowId = bot.currentWindow?.id ?? 0
  const cursorItem = { itemCount: 0 }
  bot._client.write('window_click', { windowId, stateId: -1, slot, mouseButton, mode, changedSlots: [], cursorItem })
  await world.settle(bot)
}

/** Lays one of each item in the grid's slots, and returns what the server offers. */
async function lay(world, bot, cells) {
  const window = bot.currentWindow ?? bot.inventory
  for (const [slot, item] of Object.entries(cells)) {
    await world.give(bot, item, 1, { slot: 36 })
    await click(world, bot, Number(slot), 0, 2)
  }
  return totals([window.slots[0]])
}

async function openTable(world, bot, position) {
  await world.setBlock(position, 'crafting_table')
  return bot.openBlock(bot.blockAt(position))
}

async function slotCounts(world, bot) {
  return Object.fromEntries(Object.entries((await world.player(bot)).slots).map(([slot, { count }]) => [slot, count]))
}

test('logs become a pickaxe, by the small grid and a table', async ({ world, bot, at }) => {
  const craft = (name, times, table) => bot.craft(bot.recipesFor(idOf(bot, name), null, 1, table)[0], times, table)
  await world.give(bot, 'birch_log', 2)
  await world.setBlock(at(2, 0, 0), 'crafting_table')
  await craft('birch_planks', 2)
  await world.settle(bot)
  await craft('stick', 1)
  await world.settle(bot)
  await craft('wooden_pickaxe', 1, bot.blockAt(at(2, 0, 0)))
  await becomes(() => world.inventory(bot), { birch_planks: 3, stick: 2, wooden_pickaxe: 1 })
  assert.deepEqual(totals(bot.inventory.items()), await world.inventory(bot))
})

test('recipes take mixed woods, any form of log, any wool to dye, and mirrored shapes', async ({
  world,
  bot,
  at,
  subtest,
}) => {
  await world.setBlock(at(2, 0, 0), 'crafting_table')
  for (const [name, cells, result] of [
    ['mixed woods', { 5: 'oak_planks', 6: 'birch_planks', 8: 'cherry_planks', 9: 'oak_planks' }, { crafting_table: 1 }],
    ['stripped wood', { 7: 'stripped_spruce_wood' }, { spruce_planks: 4 }],
    ['dye', { 1: 'white_wool', 9: 'red_dye' }, { red_wool: 1 }],
    ['mirrored', { 2: 'cobblestone', 3: 'cobbled_deepslate', 5: 'stick', 8: 'stick' }, { stone_hoe: 1 }],
    ['not mirrored', { 1: 'cobblestone', 2: 'cobblestone', 5: 'stick', 8: 'stick' }, { stone_hoe: 1 }],
    ['no slab of mixed woods', { 1: 'oak_planks', 2: 'birch_planks', 3: 'oak_planks' }, {}],
    ['no gap in a shape', { 1: 'oak_planks', 7: 'oak_planks' }, {}],
  ]) {
    await subtest(name, async () => {
      const table = await bot.openBlock(bot.blockAt(at(2, 0, 0)))
      assert.deepEqual(await lay(world, bot, cells), result)
      await bot.closeWindow(table)
      await world.settle(bot)
      await world.ask('clear_inventory', { player: bot.username })
    })
  }
})

test('a shift-click crafts the whole batch, and closing returns what is left', async ({ world, bot, at }) => {
  const table = await openTable(world, bot, at(2, 0, 0))
  for (const [slot, count] of [
    [1, 5],
    [4, 3],
  ]) {
    await world.give(bot, 'oak_planks', count, { slot: 36 })
    await click(world, bot, slot, 0, 2)
  }
  await click(world, bot, 0, 0, 1)
  assert.deepEqual(await world.inventory(bot), { stick: 12 })
  await bot.closeWindow(table)
  await becomes(() => world.inventory(bot), { stick: 12, oak_planks: 2 })
})

test('a cake leaves its buckets in the grid', async ({ world, bot, at }) => {
  const table = await openTable(world, bot, at(2, 0, 0))
  const milk = 'milk_bucket'
  await lay(world, bot, {
    1: milk,
    2: milk,
    3: milk,
    4: 'sugar',
    5: 'egg',
    6: 'sugar',
    7: 'wheat',
    8: 'wheat',
    9: 'wheat',
  })
  await click(world, bot, 0, 0, 1)
  assert.deepEqual(totals(table.slots), { bucket: 3, cake: 1 })
})

test('a click that claims an item from nowhere is corrected', async ({ world, bot }) => {
  const item = {
    itemCount: 9,
    itemId: idOf(bot, 'diamond'),
    addedComponentCount: 0,
    removedComponentCount: 0,
    components: [],
    removeComponents: [],
  }
  const [single, whole] = [packets(bot, 'set_slot'), packets(bot, 'window_items')]
  await world.give(bot, 'dirt')
  const forged = {
    windowId: 0,
    slot: 20,
    mouseButton: 0,
    mode: 0,
    changedSlots: [{ location: 20, item }],
    cursorItem: { itemCount: 0 },
  }
  const { stateId } = single.at(-1)
  bot._client.write('window_click', { ...forged, stateId })
  await world.settle(bot)
  assert.deepEqual([single.at(-1).slot, single.at(-1).item.itemCount, single.at(-1).stateId], [20, 0, stateId + 1])
  assert.equal(whole.length, 0)
  bot._client.write('window_click', { ...forged, stateId })
  await world.settle(bot)
  assert.equal(whole.length, 1, 'a stale state id gets the whole window')
  assert.deepEqual(await world.inventory(bot), { dirt: 1 })
})

test('stacks are halved, dragged, gathered and thrown', async ({ world, bot, at }) => {
  await world.give(bot, 'dirt', 21, { slot: 9 })
  await click(world, bot, 9, 1, 0)
  assert.equal((await world.player(bot)).carried.count, 11)
  for (const [slot, button] of [
    [-999, 0],
    [10, 1],
    [11, 1],
    [12, 1],
    [-999, 2],
  ])
    await click(world, bot, slot, button, 5)
  assert.deepEqual(await slotCounts(world, bot), { 9: 10, 10: 3, 11: 3, 12: 3 })
  await click(world, bot, 20, 0, 6)
  await click(world, bot, 20, 0, 0)
  await click(world, bot, 20, 0, 4)
  assert.deepEqual(await slotCounts(world, bot), { 20: 20 })
  assert.deepEqual(await world.dropped(at(0, 0, 0)), { dirt: 1 })
})

test('armour slots take only their armour, and hands can be swapped', async ({ world, bot }) => {
  await world.give(bot, 'iron_boots', 1, { slot: 9 })
  await world.hold(bot, 'dirt', 2)
  await click(world, bot, 5, 0, 2)
  await bot.equip(bot.inventory.slots[9], 'feet')
  bot._client.write('block_dig', { status: 6, location: new Vec3(0, 0, 0), face: 0, sequence: 0 })
  await becomes(() => slotCounts(world, bot), { 8: 1, 45: 2 })
})

test('the drop key throws one item, and as in the game the slot is not sent back', async ({ world, bot, at }) => {
  await world.hold(bot, 'dirt', 5)
  const updates = packets(bot, 'set_slot')
  bot._client.write('block_dig', { status: 4, location: new Vec3(0, 0, 0), face: 0, sequence: 0 })
  await becomes(() => world.dropped(at(0, 0, 0)), { dirt: 1 })
  await world.settle(bot)
  assert.deepEqual([await world.inventory(bot), updates], [{ dirt: 4 }, []])
})

for (const name of ['chest', 'barrel']) {
  test(`a ${name} keeps items, and spills them when it is broken`, async ({ world, bot, at }) => {
    await world.setBlock(at(3, 0, 0), name)
    await world.hold(bot, 'diamond_axe')
    await world.give(bot, 'cobblestone', 100)
    const container = await bot.openContainer(bot.blockAt(at(3, 0, 0)))
    await container.deposit(idOf(bot, 'cobblestone'), null, 70)
    await container.withdraw(idOf(bot, 'cobblestone'), null, 5)
    await container.close()
    await world.settle(bot)
    assert.deepEqual(totals(await world.ask('container', { at: at(3, 0, 0) })), { cobblestone: 65 })
    await world.ask('clear_inventory', { player: bot.username })
    await world.hold(bot, 'diamond_axe')
    await bot.dig(bot.blockAt(at(3, 0, 0)))
    const found = async (item) =>
      ((await world.dropped(at(0, 0, 0)))[item] ?? 0) + ((await world.inventory(bot))[item] ?? 0)
    await becomes(async () => [await found('cobblestone'), await found(name)], [65, 1])
  })
}

test('two chests side by side join, and part when one is broken', async ({ world, bot, at }) => {
  await world.hold(bot, 'chest', 2)
  for (const x of [0, 1]) await bot.placeBlock(bot.blockAt(at(x, -1, 3)), UP)
  const halves = () => Promise.all([0, 1].map(async (x) => (await world.block(at(x, 0, 3))).properties))
  assert.deepEqual(
    (await halves()).map(({ facing, type }) => [facing, type]),
    [
      ['north', 'left'],
      ['north', 'right'],
    ],
  )
  await world.ask('stock', { at: at(0, 0, 3), items: [{ item: 'apple' }] })
  const chest = await bot.openContainer(bot.blockAt(at(1, 0, 3)))
  assert.deepEqual([chest.inventoryStart, chest.slots[27].name], [54, 'apple'])
  const closed = once(bot, 'windowClose')
  await world.setBlock(at(0, 0, 3), 'air')
  await closed
  assert.equal((await halves())[1].type, 'single')
})

test('a chest stays shut under a solid block, and closes when the player is far', async ({ world, bot, at }) => {
  await world.setBlock(at(2, 0, 0), 'chest')
  await world.setBlock(at(2, 1, 0), 'stone')
  await bot.activateBlock(bot.blockAt(at(2, 0, 0)))
  await world.settle(bot)
  assert.equal(bot.currentWindow, null)
  await world.setBlock(at(2, 1, 0), 'glass')
  await bot.openContainer(bot.blockAt(at(2, 0, 0)))
  await world.teleport(bot, at(-9.5, 0, 0.5))
  await eventually(() => !bot.currentWindow)
})

test('sneaking places a block against a chest without opening it', async ({ world, bot, at }) => {
  await world.setBlock(at(2, 0, 0), 'chest')
  await world.hold(bot, 'dirt')
  bot._client.write('entity_action', { entityId: bot.entity.id, actionId: 'start_sneaking', jumpBoost: 0 })
  await bot.placeBlock(bot.blockAt(at(2, 0, 0)), UP)
  assert.deepEqual([await world.blockName(at(2, 1, 0)), bot.currentWindow], ['dirt', null])
})

test('a furnace smelts an item in 200 ticks, and a plank burns for 300', async ({ world, bot, at }) => {
  await world.setBlock(at(2, 0, 0), 'furnace')
  await world.give(bot, 'raw_iron', 2)
  await world.give(bot, 'oak_planks')
  const furnace = await bot.openFurnace(bot.blockAt(at(2, 0, 0)))
  const gauges = packets(bot, 'craft_progress_bar')
  await furnace.putInput(idOf(bot, 'raw_iron'), null, 2)
  await furnace.putFuel(idOf(bot, 'oak_planks'), null, 1)
  await eventually(() => furnace.outputItem())
  await furnace.takeOutput()
  const flames = async () =>
    (await world.ask('changes')).filter(({ position }) => at(2, 0, 0).equals(new Vec3(...position)))
  const [lit, out] = await eventually(async () => (await flames()).length === 2 && flames())
  assert.equal(out.tick - lit.tick, 300)
  assert.equal(Math.max(...gauges.filter(({ property }) => property === 2).map(({ value }) => value)), 199)
  assert.deepEqual(await world.inventory(bot), { iron_ingot: 1 })
  assert.deepEqual(totals(await world.ask('container', { at: at(2, 0, 0) })), { raw_iron: 1 })
})

test('a smoker cooks only food, sorts shift-clicks, and gives a lava bucket back', async ({ world, bot, at }) => {
  await world.setBlock(at(2, 0, 0), 'smoker')
  for (const item of ['raw_iron', 'beef', 'lava_bucket']) await world.give(bot, item)
  const smoker = await bot.openFurnace(bot.blockAt(at(2, 0, 0)))
  for (const slot of [1, 2]) await click(world, bot, slot, 0, 2)
  for (const slot of [30, 31, 32]) await click(world, bot, slot, 0, 1)
  await becomes(() => smoker.slots.slice(0, 3).map((item) => item?.name), [undefined, 'bucket', 'cooked_beef'])
  assert.deepEqual(await world.inventory(bot), { raw_iron: 1 })
})

test('no run of clicks makes or loses an item', async ({ world, bot, at }) => {
  let seed = 1
  const pick = (choices) => {
    seed = (seed * 48271) % 0x7fffffff
    return choices[seed % choices.length]
  }
  // None of these can be crafted or smelted.
  const stock = { dirt: 200, feather: 70, egg: 40, bucket: 20, bowl: 90, diamond_helmet: 1, shield: 1 }
  await world.teleport(bot, at(0.5, 0, 0.5), { pitch: 90 })
  for (const [item, count] of Object.entries(stock)) await world.give(bot, item, count)
  const blocks = ['chest', 'furnace', 'crafting_table']
  for (const [z, name] of [...blocks, null].entries()) {
    if (name) await world.setBlock(at(2, 0, z), name)
    const window = name ? await bot.openBlock(bot.blockAt(at(2, 0, z))) : bot.inventory
    const slots = [-999, ...window.slots.keys()]
    const send = (slot, mouseButton, mode) => {
      const blind = { stateId: -1, changedSlots: [], cursorItem: { itemCount: 0 } }
      bot._client.write('window_click', { windowId: window.id, slot, mouseButton, mode, ...blind })
    }
    for (let turn = 0; turn < 300; turn++) {
      const mode = pick([0, 0, 0, 1, 2, 3, 4, 5, 6])
      if (mode !== 5) send(pick(slots), pick([0, 0, 1, 1, 2, 8, 40]), mode)
      else for (const stage of [0, 1, 1, 1, 2]) send(pick(slots), stage + (turn % 2) * 4, mode)
    }
    await world.settle(bot)
    assert.ok(window.slots.every((item) => !item || item.count <= item.stackSize))
    await bot.closeWindow(window)
  }
  await becomes(async () => {
    const stored = await Promise.all([0, 1].map((z) => world.ask('container', { at: at(2, 0, z) })))
    const dropped = (await world.entities('item', at(0, 0, 0))).map(({ data }) => data.stack)
    return totals([...stored.flat(), ...dropped, ...Object.values((await world.player(bot)).slots)])
  }, stock)
})

test('two worn tools make one', async ({ world, bot }) => {
  for (const slot of [1, 4]) {
    await world.hold(bot, 'iron_axe', 1, { damage: 200 })
    await click(world, bot, slot, 0, 2)
  }
  await click(world, bot, 0, 0, 2)
  // 50 uses from each, and 12 as a bonus, of 250.
  assert.deepEqual((await world.player(bot)).held, { name: 'iron_axe', count: 1, damage: 138 })
})

test('what lies in the small grid behind an open window is not lost by leaving', async ({ world, bot, at }) => {
  await lay(world, bot, { 1: 'diamond' })
  await openTable(world, bot, at(2, 0, 0))
  bot.end()
  await eventually(async () => !(await world.ask('players')).includes(bot.username))
  assert.deepEqual(await world.inventory(await world.join(bot.username)), { diamond: 1 })
})
