const assert = require('node:assert/strict')
const { once } = require('node:events')
const { Vec3 } = require('vec3')
const { becomes, eventually, packets, practice } = require('./harness')

const test = practice()
const UP = new Vec3(0, 1, 0)
const [START, FINISH] = [0, 2]

const dig = (bot, status, location, sequence = 0) =>
  bot._client.write('block_dig', { status, location, face: 1, sequence })
const step = (bot, to, onGround = true) => bot._client.write('position', { ...to, flags: { onGround } })
const kickOf = async (bot) => JSON.stringify((await once(bot, 'kicked'))[0])

function clickTop(bot, location, sequence) {
  const cursor = { cursorX: 0.5, cursorY: 1, cursorZ: 0.5, insideBlock: false, worldBorderHit: false }
  bot._client.write('block_place', { hand: 0, location, direction: 1, ...cursor, sequence })
}

test('a block out of reach stays, and the bot is sent the true block', async ({ world, bot, at }) => {
  await world.setBlock(at(7, 0, 0), 'oak_planks')
  await bot.dig(bot.blockAt(at(7, 0, 0)))
  await world.settle(bot)
  assert.equal(await world.blockName(at(7, 0, 0)), 'oak_planks')
  assert.equal(bot.blockAt(at(7, 0, 0)).name, 'oak_planks')
  assert.ok(world.refusals(bot).includes('dug out of reach'))
})

test('nothing is placed or opened out of reach', async ({ world, bot, at }) => {
  await world.setBlock(at(-7, 0, 0), 'chest')
  await world.hold(bot, 'dirt')
  clickTop(bot, at(7, -1, 0), 1)
  await bot.activateBlock(bot.blockAt(at(-7, 0, 0)))
  await world.settle(bot)
  assert.deepEqual([await world.blockName(at(7, 0, 0)), bot.currentWindow], ['air', null])
  assert.deepEqual(await world.inventory(bot), { dirt: 1 })
})

test('a dig that ends too soon is acknowledged with the block still there', async ({ world, bot, at }) => {
  await world.setBlock(at(1, 0, 0), 'obsidian')
  const order = []
  bot._client.on('block_change', ({ type }) => order.push(bot.registry.blocksByStateId[type].name))
  bot._client.on('acknowledge_player_digging', ({ sequenceId }) => sequenceId === 8 && order.push('acknowledged'))
  dig(bot, START, at(1, 0, 0), 7)
  dig(bot, FINISH, at(1, 0, 0), 8)
  await becomes(() => order, ['obsidian', 'acknowledged'])
  assert.deepEqual(world.refusals(bot), ['dug too fast'])
})

test('a dig that never began breaks nothing, and nor does any dig of bedrock', async ({ world, bot, at }) => {
  await world.setBlock(at(1, 0, 0), 'bedrock')
  dig(bot, FINISH, at(1, -1, 1))
  dig(bot, START, at(1, 0, 0))
  await world.ticks(40)
  dig(bot, FINISH, at(1, 0, 0))
  await world.settle(bot)
  await world.ticks(2)
  assert.deepEqual(await world.ask('changes', { by: bot.username }), [])
})

test('no block is placed into a player or against air', async ({ world, bot, at }) => {
  await world.hold(bot, 'dirt', 2)
  const acknowledged = packets(bot, 'acknowledge_player_digging')
  const sent = packets(bot, 'block_change')
  clickTop(bot, at(0, -1, 0), 1)
  clickTop(bot, at(2, 2, 0), 2)
  await eventually(() => acknowledged.at(-1)?.sequenceId === 2)
  assert.deepEqual(world.refusals(bot), ['placed into an entity', 'placed against nothing'])
  assert.ok(sent.some(({ location, type }) => at(0, 0, 0).equals(location) && type === 0))
  assert.deepEqual([await world.ask('changes', { by: bot.username }), await world.inventory(bot)], [[], { dirt: 2 }])
  await bot.placeBlock(bot.blockAt(at(2, -1, 0)), UP)
})

for (const [what, dx, reason] of [
  ['into a wall', 1, 'moved into a block'],
  ['through a wall', 2, 'moved wrongly'],
  ['of more than ten blocks', -11, 'moved too quickly'],
]) {
  test(`a step ${what} is taken back`, async ({ world, bot, at }) => {
    await world.fill(at(1, 0, -1), at(1, 2, 1), 'stone')
    const putBack = once(bot, 'forcedMove')
    step(bot, at(0.5 + dx, 0, 0.5))
    await putBack
    assert.deepEqual((await world.player(bot)).position, at(0.5, 0, 0.5).toArray())
    await becomes(() => world.refusals(bot), [reason])
  })
}

test('a long way in many strides within one tick is taken back', async ({ world, bot, at }) => {
  bot._client.socket.cork()
  for (let stride = 1; stride <= 8; stride++) step(bot, at(0.5, 0, 0.5 + 3 * stride))
  setImmediate(() => bot._client.socket.uncork())
  await becomes(() => world.refusals(bot), ['moved too quickly'])
  assert.deepEqual((await world.player(bot)).position, at(0.5, 0, 15.5).toArray())
})

test('stairs, slabs and a sprint along a wall are not mistaken for cheating', async ({ world, bot, at }) => {
  await world.fill(at(1, 0, 0), at(1, 3, -12), 'stone')
  await world.setBlock(at(0, 0, -2), 'oak_slab')
  await world.setBlock(at(0, 0, -3), 'stone')
  await world.setBlock(at(0, 1, -4), 'oak_stairs', { facing: 'north' })
  await bot.look(-0.3, 0, true)
  for (const control of ['forward', 'sprint']) bot.setControlState(control, true)
  await eventually(async () => (await world.player(bot)).position[2] < at(0, 0, -9).z)
  assert.deepEqual(world.refusals(bot), [])
})

test('hovering ends in a kick for flying', async ({ bot, at }) => {
  const kick = kickOf(bot)
  bot.physicsEnabled = false
  bot.entity.position = at(0.5, 3, 0.5)
  assert.match(await kick, /multiplayer.disconnect.flying/)
})

test('rising slowly through the air ends in a kick for flying', async ({ bot, at }) => {
  const kick = kickOf(bot)
  bot.physicsEnabled = false
  bot.entity.position = at(0.5, 1, 0.5)
  const rising = setInterval(() => bot.entity.position.translate(0, 0.02, 0), 50)
  assert.match(await kick.finally(() => clearInterval(rising)), /multiplayer.disconnect.flying/)
})

test('a position that is not a number ends in a kick', async ({ bot }) => {
  step(bot, new Vec3(Number.NaN, 64, 0))
  assert.match(await kickOf(bot), /invalid_player_movement/)
})

test('ten quick lines pass, and a flood ends in a kick', async ({ world, bot }) => {
  const kick = kickOf(bot)
  for (let line = 0; line < 10; line++) bot.chat(`line ${line}`)
  await world.settle(bot)
  assert.ok((await world.ask('players')).includes(bot.username))
  for (let line = 0; line < 30; line++) bot.chat('/list')
  assert.match(await kick, /disconnect.spam/)
})

for (const letter of ['§', '\x7f', '\x07']) {
  test(`character ${letter.charCodeAt(0)} in chat ends in a kick`, async ({ bot }) => {
    bot.chat(`a${letter}b`)
    assert.match(await kickOf(bot), /illegal_characters/)
  })
}

test('a second login under one name ends the first', async ({ world, bot }) => {
  await world.give(bot, 'apple')
  const kick = kickOf(bot)
  const twin = await world.join(bot.username)
  assert.match(await kick, /duplicate_login/)
  assert.deepEqual(await world.inventory(twin), { apple: 1 })
})

test('a creative-mode request for an item is ignored', async ({ world, bot }) => {
  const Item = require('prismarine-item')(bot.registry)
  bot._client.write('set_creative_slot', {
    slot: 36,
    item: Item.toNotch(new Item(bot.registry.itemsByName.diamond.id, 1)),
  })
  await world.settle(bot)
  assert.deepEqual(await world.inventory(bot), {})
})

test('a client of another version is told which to use', async ({ world }) => {
  const { createClient } = require('minecraft-protocol')
  const client = createClient({ host: '127.0.0.1', port: world.port, username: 'Old', version: '1.20.1' })
  client.on('error', () => {})
  const { reason } = await new Promise((resolve) => client.on('disconnect', resolve))
  assert.deepEqual(JSON.parse(reason), { translate: 'multiplayer.disconnect.incompatible', with: ['1.21.4'] })
})

test('a connection that is reset costs only that player', async ({ world, bot }) => {
  const other = await world.join('Unlucky')
  other._client.socket.resetAndDestroy()
  await eventually(async () => !(await world.ask('players')).includes('Unlucky'))
  await world.settle(bot)
})

test('a line of over 256 characters ends in a kick', async ({ bot }) => {
  bot._client.chat('a'.repeat(257))
  assert.match(await kickOf(bot), /Failed to decode/)
})

test('a whisper or an emote of over 256 characters is refused', async ({ world, bot }) => {
  const [chat, notices] = [packets(bot, 'player_chat'), packets(bot, 'system_chat')]
  for (const command of ['me', `msg ${bot.username}`]) {
    for (const length of [256, 257]) bot._client.write('chat_command', { command: `${command} ${'a'.repeat(length)}` })
  }
  await world.settle(bot)
  assert.deepEqual(
    chat.map(({ plainMessage }) => plainMessage.length),
    [256, 256, 256],
  )
  assert.equal(notices.filter((notice) => JSON.stringify(notice).includes('argument.message.too_long')).length, 2)
})

test('a blow at a player seven blocks away is refused', async ({ world, bot, at }) => {
  const other = await world.join('Faraway', at(7, 0, 0))
  bot.attack(await eventually(() => bot.players.Faraway?.entity))
  await becomes(() => world.refusals(bot), ['reached for an entity too far away'])
  assert.equal((await world.player(other)).health, 20)
})
