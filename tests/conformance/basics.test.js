const assert = require('node:assert/strict')
const { once } = require('node:events')
const { becomes, eventually, packets, practice } = require('./harness')

const test = practice()

test('players see each other join, walk and leave', async ({ world, bot, at }) => {
  const notices = []
  bot.on('messagestr', (text) => notices.push(text))
  await world.ask('add_player', { player: 'Alex' })
  await world.ask('teleport', { player: 'Alex', to: at(3.5, 0, 0.5) })
  await eventually(() => bot.players.Alex.entity.position.distanceTo(at(3.5, 0, 0.5)) < 0.01)
  await world.setBlock(at(3, 0, 6), 'stone')
  assert.equal(await world.ask('player_walk', { player: 'Alex', to: at(3.5, 1, 6.5) }), true)
  await eventually(() => bot.players.Alex.entity.position.distanceTo(at(3.5, 1, 6.5)) < 0.02)
  await world.ask('player_leave', { player: 'Alex' })
  await eventually(() => !bot.players.Alex)
  assert.deepEqual(notices, ['Alex joined the game', 'Alex left the game'])
})

test("chat and whispers carry the sender's UUID", async ({ world, bot }) => {
  const uuid = await world.ask('add_player', { player: 'Sam' })
  const lines = []
  bot.on('messagestr', (text, _, __, sender) => lines.push([text, sender]))
  await world.settle(bot)
  lines.length = 0
  await world.ask('player_say', { player: 'Sam', text: 'hello' })
  await world.ask('player_say', { player: 'Sam', text: `/msg ${bot.username} psst` })
  await becomes(
    () => lines,
    [
      ['<Sam> hello', uuid],
      ['Sam whispers to you: psst', uuid],
    ],
  )
  bot.whisper('Sam', 'yes?')
  await eventually(() => world.events.find(({ kind, text }) => kind === 'whisper' && text === 'yes?'))
})

test('a player has no operator commands', async ({ world, bot }) => {
  bot.chat('/give @s diamond')
  const [reply] = await once(bot, 'messagestr')
  assert.match(reply, /Unknown or incomplete command/)
  assert.deepEqual(await world.inventory(bot), {})
  assert.equal((await world.ask('chat_log')).at(-1).text, '/give @s diamond')
})

test('a dug block is confirmed, drops its item, and the item is picked up', async ({ world, bot, at }) => {
  await world.setBlock(at(1, 0, 0), 'stone')
  await world.hold(bot, 'wooden_pickaxe')
  const changes = packets(bot, 'block_change')
  const collected = packets(bot, 'collect')
  await bot.dig(bot.blockAt(at(1, 0, 0)))
  await eventually(() => changes.some(({ location, type }) => at(1, 0, 0).equals(location) && type === 0))
  await world.teleport(bot, at(1.5, 0, 0.5))
  await becomes(() => world.inventory(bot), { wooden_pickaxe: 1, cobblestone: 1 })
  await eventually(() => bot.inventory.count(bot.registry.itemsByName.cobblestone.id) === 1)
  assert.equal(collected.length, 1)
  assert.equal(bot.heldItem.durabilityUsed, 1)
  const [change] = await world.ask('changes', { by: bot.username })
  assert.deepEqual([change.before, change.after], ['stone', 'air'])
})

test('a placed block uses up one item', async ({ world, bot, at }) => {
  await world.hold(bot, 'oak_planks', 3)
  await bot.placeBlock(bot.blockAt(at(2, -1, 0)), at(0, 1, 0).minus(at(0, 0, 0)))
  assert.equal(await world.blockName(at(2, 0, 0)), 'oak_planks')
  await eventually(() => bot.heldItem.count === 2)
})

test('tossed items can be identified, fall and merge', async ({ world, bot, at }) => {
  await world.give(bot, 'apple', 10)
  await bot.look(0, 0, true)
  await world.seesLook(bot)
  await bot.toss(bot.registry.itemsByName.apple.id, null, 3)
  await becomes(
    async () =>
      (await world.entities('item', at(0, 0, 0))).map(({ data, position }) => [data.stack.count, position[1]]),
    [[3, 64]],
  )
  await eventually(() => bot.nearestEntity(({ name }) => name === 'item').getDroppedItem().count === 3)
  assert.deepEqual(await world.inventory(bot), { apple: 7 })
})

test('walking, sprinting and jumping up a block are accepted', async ({ world, bot, at }) => {
  await world.fill(at(-2, 0, -4), at(2, 0, -12), 'stone')
  await bot.look(0, 0, true)
  for (const control of ['forward', 'sprint', 'jump']) bot.setControlState(control, true)
  await eventually(async () => (await world.player(bot)).position[2] < at(0, 0, -14).z)
  assert.deepEqual(world.refusals(bot), [])
})
