const assert = require('node:assert/strict')
const { once } = require('node:events')
const { becomes, eventually, packets, practice } = require('./harness')

const play = practice()
const test = (name, manners, scene) =>
  play(name, async (given) => {
    await given.world.ask('set_manners', { manners })
    try {
      await scene(given)
    } finally {
      await given.world.ask('set_manners', { manners: {} })
    }
  })

async function refusal(world, name) {
  const [reason] = await once(world.connect(name), 'kicked')
  return JSON.parse(reason)
}

const chat = { format: '{rank}{name}: {text}', ranks: { Alex: 'VIP' }, nicknames: { Alex: '~Lex' } }

test('ranks, nicknames and whispers come as system text with no sender', { chat }, async ({ world, bot }) => {
  await world.ask('add_player', { player: 'Alex' })
  await world.settle(bot)
  const lines = []
  bot.on('messagestr', (text, position, _, sender) => lines.push([text, position, sender ?? null]))
  await world.ask('player_say', { player: 'Alex', text: 'hi {name} $&' })
  await world.ask('player_say', { player: 'Alex', text: `/msg ${bot.username} psst` })
  bot.whisper('Alex', 'yes?')
  const expected = ['[VIP] ~Lex: hi {name} $&', '[~Lex -> me] psst', '[me -> ~Lex] yes?']
  await becomes(
    () => lines,
    expected.map((text) => [text, 'system', null]),
  )
})

test('a whitelist lets in only those on it', { whitelist: ['friend'] }, async ({ world }) => {
  assert.deepEqual(await refusal(world, 'Stranger'), { translate: 'multiplayer.disconnect.not_whitelisted' })
  await world.join('Friend')
})

test('a ban kicks at once, and gives its reason at the next join', {}, async ({ world, bot }) => {
  const kicked = once(bot, 'kicked')
  await world.ask('set_manners', { manners: { bans: { [bot.username]: 'No bots' } } })
  assert.equal((await kicked)[0].value.translate.value, 'multiplayer.disconnect.banned')
  const reason = { translate: 'multiplayer.disconnect.banned.reason', with: ['No bots'] }
  assert.deepEqual(await refusal(world, bot.username), reason)
})

test('configuration waits until each pack is answered under its own id', { resourcePacks: 2 }, async ({ world }) => {
  const [LOADED, DECLINED, ACCEPTED] = [0, 1, 3]
  const guest = world.connect('Guest')
  // Mineflayer's own answers carry the wrong id, so the test gives them itself.
  await once(guest, 'inject_allowed')
  await once(guest._client, 'success')
  guest._client.removeAllListeners('add_resource_pack')
  const offers = packets(guest, 'add_resource_pack')
  await becomes(() => offers.length, 2)
  const answer = (uuid, result) => guest._client.write('resource_pack_receive', { uuid, result })
  answer(offers[0].uuid, LOADED)
  answer(offers[1].uuid, ACCEPTED)
  answer('00000000-0000-0000-0000-000000000000', LOADED)
  const replies = async () => (await world.ask('resource_pack_replies')).map(({ pack, result }) => `${pack} ${result}`)
  await becomes(replies, ['1 loaded', '2 accepted', 'null loaded'])
  await world.ticks(20)
  assert.equal(guest._client.state, 'configuration')
  answer(offers[1].uuid, DECLINED)
  await eventually(async () => (await world.ask('players')).includes('Guest'))
})

test('a delay slows every answer and keeps their order', { delayMs: 2000 }, async ({ world, bot }) => {
  for (const player of [bot, await world.join('Faraway')]) {
    const echoes = []
    player.on('chat', (name, text) => name === player.username && echoes.push({ text, at: performance.now() }))
    const sentAt = performance.now()
    for (const text of ['one', 'two', 'three']) player.chat(text)
    await becomes(() => echoes.map(({ text }) => text), ['one', 'two', 'three'])
    assert.ok(echoes[0].at - sentAt > 1900)
  }
})
