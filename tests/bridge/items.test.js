// Enchantments, dig times and clicks at the versions that the practice world does not speak.
const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { wiredBot } = require('./inventory_bot')
const craft = require('../../bridge/actions/craft')
const { inventoryCounts } = require('../../bridge/hands/inventory')
const { digTicks } = require('../../bridge/hands/dig_speed')
const { toolFor } = require('../../bridge/hands/tools')
const { bodyOf } = require('../../bridge/travel/physics/body')
const { hold, takeUp } = require('../../bridge/hands/gear')

const [HELMET, BOOTS, HAND] = [5, 8, 36]
const PLANKS = { table: null, item: 'oak_planks', width: 1, grid: ['oak_log'], crafts: 3 }

/** A server that takes each click's prediction for the truth, and says nothing but what the grid makes. */
function believe({ bot, server }, slots) {
  const nameOf = (item) => (item?.itemCount ? bot.registry.items[item.itemId].name : undefined)
  server.on('window_click', ({ changedSlots }) => {
    for (const { location, item } of changedSlots) slots[location] = nameOf(item) && [nameOf(item), item.itemCount]
    if (changedSlots.some(({ location }) => location < 5)) server.set(0, slots[1] && 'oak_planks', 4)
  })
}

describe('items', { concurrency: true }, () => {
  for (const version of ['1.14.4', '1.17.1', '1.20.4', '1.20.6', '1.21.1', '1.21.5', '26.2']) {
    test(`on ${version} a dig takes the game's ticks`, () => {
      const { bot, server, block } = wiredBot(version)
      const obsidian = () => digTicks(bot, block('obsidian'))
      const effect = (name, amplifier) => ({ [bot.registry.effectsByName[name].id]: { amplifier } })
      assert.equal(obsidian(), 5000)
      server.set(HAND, 'diamond_pickaxe', 1, { unbreaking: 3 })
      assert.equal(obsidian(), 188)
      server.set(HAND, 'diamond_pickaxe', 1, { efficiency: 5 })
      assert.deepEqual([obsidian(), digTicks(bot, block('stone')), digTicks(bot, block('dirt'))], [45, 2, 15])
      bot.entity.effects = effect('Haste', 1)
      assert.deepEqual([obsidian(), digTicks(bot, block('stone'))], [32, 0])
      bot.entity.effects = effect('MiningFatigue', 0)
      assert.equal(obsidian(), 148)
      bot.entity.effects = {}
      bot.blockAt = () => block('water')
      assert.equal(obsidian(), 221)
      server.set(HELMET, 'iron_helmet', 1, { aqua_affinity: 1 })
      assert.equal(obsidian(), 45)
      bot.entity.onGround = false
      assert.equal(obsidian(), 221)
    })

    test(`on ${version} it digs by hand with an item that the registry does not know`, async () => {
      const { bot, server, work, block } = wiredBot(version)
      server.set(HAND, 30_000)
      await takeUp(work, toolFor(bot, block('dirt')))
      assert.equal(digTicks(bot, block('dirt')), 15)
      server.set(HAND + 1, 'stone_pickaxe')
      server.set(HAND + 2, 'diamond_pickaxe', 1, { silk_touch: 1 })
      await takeUp(work, toolFor(bot, block('stone')))
      assert.equal(bot.heldItem.name, 'stone_pickaxe')
    })
  }

  for (const version of ['1.17', '1.20.4', '1.21.4', '1.21.5', '26.2']) {
    test(`on ${version} it crafts where the server believes predicted slots`, async () => {
      const rig = wiredBot(version)
      const slots = { 20: ['oak_log', 10] }
      believe(rig, slots)
      rig.server.set(20, 'oak_log', 10)
      const { evidence } = await craft.run(rig.work, PLANKS)
      assert.deepEqual(evidence, { picked_up: { oak_planks: 12 }, spent: { oak_log: 3 } })
      assert.deepEqual(Object.values(slots).filter(Boolean), [
        ['oak_log', 7],
        ['oak_planks', 12],
      ])
      assert.deepEqual(new Set(rig.server.heard.flatMap(({ mode }) => mode ?? [])), new Set([0, 1]))
      assert.equal(rig.server.heard.at(-1).name, 'close_window')
    })
  }

  test('Depth Strider is read from the boots until 1.21, when the server begins to send its effect', () => {
    const eases = ['1.16.5', '1.20.6', '1.21.1'].map((version) => {
      const { bot, server } = wiredBot(version)
      server.set(BOOTS, 'iron_boots', 1, { depth_strider: 2 })
      return bodyOf(bot).powers.waterEase
    })
    assert.deepEqual(eases, [2 / 3, 2 / 3, 0])
  })

  test('a click that a server like the game leaves unanswered has moved nothing', async () => {
    const { bot, server, work } = wiredBot('1.21.5')
    for (server.stateId of [1, 2]) server.set(20, 'oak_log', 10)
    await assert.rejects(craft.run(work, PLANKS), /did not let me move oak_log/)
    assert.deepEqual([inventoryCounts(bot), bot.inventory.slots[20].count], [{ oak_log: 10 }, 10])
  })

  for (const accepted of [true, false]) {
    test(`on 1.16.5 a number key that is ${accepted ? 'confirmed' : 'refused'} is taken so`, async () => {
      const { bot, server, work } = wiredBot('1.16.5')
      server.set(20, 'iron_pickaxe', 1, { efficiency: 2 })
      server.on('window_click', ({ action }) => server.send('transaction', { windowId: 0, action, accepted }))
      const held = await hold(work, bot.inventory.slots[20]).then(
        () => bot.heldItem.name,
        (error) => error.outcome.reason,
      )
      assert.equal(held, accepted ? 'iron_pickaxe' : 'rejected_by_server')
      const [{ slot, mouseButton, mode, item }] = server.heard
      assert.deepEqual([slot, mouseButton, mode, item.present], [20, 0, 2, false])
    })
  }
})
