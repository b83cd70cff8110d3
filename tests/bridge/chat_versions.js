// Plays one conversation to the bridge's ears over a real connection, in the version named on the command line.
// Prints the lines that they passed on.
require('../../bridge/patches')
const { once } = require('node:events')
const protocol = require('minecraft-protocol')
const mineflayer = require('mineflayer')
const nbt = require('prismarine-nbt')
const { listen } = require('../../bridge/senses/chat')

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
function speak(client, bot, kind, text) {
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
    signature: since('1.19.3') ? undefined : Buffer.alloc(0),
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

async function main() {
  const server = protocol.createServer({ version, host: '127.0.0.1', port: 0, 'online-mode': false })
  // The library's server does not know that a login's success has a session from 26.2.
  server.on('connection', (client) => {
    const write = client.write.bind(client)
    client.write = (name, fields) => write(name, name === 'success' ? { ...fields, sessionId: NOBODY } : fields)
  })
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
  process.stdout.write(`${JSON.stringify(lines)}\n`, () => process.exit(0))
}

void main()
