// Plays one conversation to the bridge's ears over a real connection, in the version named on the command line.
// Prints the lines that they passed on, and the checksums of what the bot then said.
const { once } = require('node:events')
const protocol = require('minecraft-protocol')
const mineflayer = require('mineflayer')
const nbt = require('prismarine-nbt')
const { listen } = require('../../bridge/hearing')

const version = process.argv[2]
const data = require('minecraft-data')(version)
const since = (first) => data.version['>='](first)
const ALEX = '11111111-1111-4111-8111-111111111111'
const NOBODY = '00000000-0000-0000-0000-000000000000'
const KEYS = {
  chat: 'chat.type.text',
  emote_command: 'chat.type.emote',
  msg_command_incoming: 'commands.message.display.incoming',
}

const component = (text) => (since('1.20.3') ? nbt.comp({ text: nbt.string(text) }) : JSON.stringify({ text }))

function listAlex(client) {
  const entry = { uuid: ALEX, name: 'Alex', properties: [], gamemode: 0, ping: 0 }
  const action = since('1.19.3') ? { add_player: true } : 'add_player'
  client.write('player_info', { action, data: [{ ...entry, player: entry }] })
}

function system(client, text) {
  if (since('1.19')) client.write('system_chat', { content: component(text), isActionBar: false, type: 1 })
  else client.write('chat', { message: component(text), position: 1, sender: NOBODY })
}

let sent = 0
/** Alex speaks under the nickname Sam. Without a `kind`, the rendered form is only the body. */
function speak(client, bot, kind, text, signature) {
  if (!since('1.19')) {
    const hoverEvent = { action: 'show_entity', value: { text: `{name:"Sam",id:"${ALEX}",type:"minecraft:player"}` } }
    const message = kind ? { translate: KEYS[kind], with: [{ text: 'Sam', hoverEvent }, text] } : { text }
    const position = kind === 'msg_command_incoming' ? 1 : 0
    return client.write('chat', { message: JSON.stringify(message), position, sender: ALEX })
  }
  const types = bot.registry.chatFormattingByName
  const { id } = types[`minecraft:${kind ?? 'chat'}`] ?? types['minecraft:msg_command']
  const raw = { translationKey: '%s', parameters: ['content'], style: nbt.comp({}) }
  const holder = kind ? { chatType: id } : { data: { chat: raw, narration: raw } }
  const name = component(kind ? 'Sam' : '')
  client.write('player_chat', {
    globalIndex: sent++,
    senderUuid: ALEX,
    index: 0,
    signature: since('1.19.3') ? signature : Buffer.alloc(0),
    plainMessage: text,
    signedChatContent: component(text),
    timestamp: BigInt(Date.now()),
    salt: 0n,
    previousMessages: [],
    filterType: 0,
    type: since('1.21') ? holder : id,
    networkName: name,
    senderName: name,
  })
}

/** The game's checksum of signatures, oldest first. */
function checksumOf(signatures) {
  const hash = (numbers) => numbers.reduce((sum, number) => (Math.imul(31, sum) + number) | 0, 1)
  return hash(signatures.map((signature) => hash([...new Int8Array(signature)]))) & 0xff || 1
}

/** Fifty lines, each echoed with a signature. Counts those that the game would accept. */
async function talkOnASignedServer(client, bot) {
  const signatures = []
  let accepted = 0
  // The library's own server demands a signed session before it looks at a checksum.
  client.removeAllListeners('chat_message')
  for (let number = 0; number < 50; number++) {
    bot._client.chat(`line ${number}`)
    const [{ checksum, message }] = await once(client, 'chat_message')
    if (checksum === 0 || checksum === checksumOf(signatures.slice(-20))) accepted++
    signatures.push(Buffer.alloc(256).fill(number + 1, 0, number + 1))
    speak(client, bot, 'chat', message, signatures.at(-1))
    await once(bot._client, 'playerChat')
  }
  return accepted
}

async function main() {
  const server = protocol.createServer({ version, host: '127.0.0.1', port: 0, 'online-mode': false })
  await once(server, 'listening')
  const { port } = server.socketServer.address()
  const bot = mineflayer.createBot({ version, host: '127.0.0.1', port, username: 'Crofter', auth: 'offline' })
  const lines = []
  bot.loadPlugin(() => listen(bot, (event, fields) => bot.emit(`bridge:${event}`, fields)))
  bot.on('bridge:line', (line) => lines.push(line))
  const [client] = await once(server, 'playerJoin')
  const plain = { entityId: 1, gameMode: 0, dimension: 0, hashedSeed: [0, 0], maxPlayers: 2, levelType: 'flat' }
  client.write('login', data.loginPacket ?? { ...plain, viewDistance: 2 })
  await once(bot, 'login')
  listAlex(client)
  speak(client, bot, 'chat', 'hello')
  speak(client, bot, 'msg_command_incoming', 'psst')
  speak(client, bot, 'emote_command', 'waves')
  speak(client, bot, undefined, 'only the body')
  system(client, '[Oakvale] Alex: from a plugin')
  system(client, 'The end')
  while (lines.at(-1)?.text !== 'The end') await once(bot, 'bridge:line')
  const heard = [...lines]
  const accepted = since('1.21.5') ? await talkOnASignedServer(client, bot) : null
  process.stdout.write(`${JSON.stringify({ lines: heard, accepted })}\n`, () => process.exit(0))
}

void main()
