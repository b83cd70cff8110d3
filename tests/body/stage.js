// A minecraft-protocol server that does only what a test tells it to, and reports every packet that it gets.
require('../../bridge/patches/holders').mendHolders()
require('../../bridge/patches/releases').addReleases()
const minecraftData = require('minecraft-data')
const protocol = require('minecraft-protocol')
const nbt = require('prismarine-nbt')
const { report, serve } = require('./serve')

const TRANSFER_INTENT = 3
// Among the dimension types that minecraft-data lists.
const NETHER = 3
const SIDE = [-2, -1, 0, 1, 2]

/** How it treats the next connection: `status`, `refusal`, `online`, `holds`, `quiet`, `bare`, `uuid`, `commands`,
 * and `level`, which has a `name`, a `seed` and an `age`. */
const manner = {}
let client
let data
let ground
let release

function toNbt(value) {
  if (typeof value === 'string') return nbt.string(value)
  if (!Array.isArray(value)) return nbt.comp(Object.fromEntries(Object.entries(value).map(([k, v]) => [k, toNbt(v)])))
  const tags = value.map(toNbt)
  return nbt.list({ type: tags[0].type, value: tags.map((tag) => tag.value) })
}

const component = (value) => (data.version['>=']('1.20.3') ? toNbt(value) : JSON.stringify(value))

/** The game's /msg, its alias /tell and /me, and a plugin's /login. */
function commandTree() {
  const node = (type, extraNodeData, children, redirectNode) => {
    const flags = { command_node_type: type, has_redirect_node: Number(redirectNode !== undefined) }
    return { flags, children, redirectNode, extraNodeData }
  }
  const nodes = [
    node(0, undefined, [1, 4, 5, 7]),
    node(1, { name: 'msg' }, [2]),
    node(2, { name: 'targets', parser: 'minecraft:entity', properties: { onlyAllowPlayers: 1 } }, [3]),
    node(2, { name: 'message', parser: 'minecraft:message' }, []),
    node(1, { name: 'tell' }, [], 1),
    node(1, { name: 'me' }, [6]),
    node(2, { name: 'action', parser: 'minecraft:message' }, []),
    node(1, { name: 'login' }, [8]),
    node(2, { name: 'args', parser: 'brigadier:string', properties: 'GREEDY_PHRASE' }, []),
  ]
  return { nodes, rootIndex: 0 }
}

function flatGround(version) {
  const chunk = new (require('prismarine-chunk')(version))({ minY: -64, worldHeight: 384 })
  for (let cell = 0; cell < 256; cell++) {
    chunk.setBlockStateId({ x: cell % 16, y: 63, z: cell >> 4 }, data.blocksByName.stone.defaultState)
  }
  const masks = { skyLightMask: [], blockLightMask: [], emptySkyLightMask: [], emptyBlockLightMask: [] }
  const heightmaps = data.version['>=']('1.21.5') ? [] : nbt.comp({})
  return { heightmaps, chunkData: chunk.dump(), blockEntities: [], ...masks, skyLight: [], blockLight: [] }
}

/** The login packet's fields, of which a respawn packet has some. */
function withLevel() {
  const usual = data.loginPacket
  if (!manner.level) return usual
  const [name, hashedSeed] = [manner.level.name, BigInt(manner.level.seed)]
  if (!usual.worldState) return { ...usual, worldName: name, hashedSeed }
  const dimension = name.endsWith('nether') ? NETHER : usual.worldState.dimension
  return { ...usual, worldState: { ...usual.worldState, name, hashedSeed, dimension } }
}

function sendWorld() {
  client.write('login', { ...withLevel(), entityId: 1, enforcesSecureChat: false, onlineMode: !!manner.uuid })
  if (manner.commands) client.write('declare_commands', commandTree())
  sendSurroundings()
}

function sendSurroundings() {
  const age = BigInt(manner.level?.age ?? 0)
  client.write('update_time', { age, time: 1000n, tickDayTime: false, clockUpdates: [] })
  client.write('position', { teleportId: 1, x: 0.5, y: 64, z: 0.5, dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: {} })
  client.write('update_health', { health: 20, food: 20, foodSaturation: 5 })
  if (manner.bare) return
  for (const x of SIDE) for (const z of SIDE) client.write('map_chunk', { x, z, ...ground })
}

function greet(next) {
  next.prependListener('set_protocol', (handshake) => {
    if (handshake.nextState === 1) return
    client = next
    report('handshake', handshake)
    if (handshake.nextState === TRANSFER_INTENT) handshake.nextState = 2
    if (manner.refusal) handshake.protocolVersion = data.version.version
    if (manner.refusal || manner.online) next.removeAllListeners('login_start').on('login_start', bar)
    next.on('end', () => report('end'))
  })
  next.on('packet', (fields, { name, state }, bytes) => {
    if (next === client && !manner.quiet) report(name, { ...fields, state, bytes: bytes.toString('hex') })
    if (name === 'tab_complete') next.write(name, { transactionId: 0, start: 0, length: 0, matches: [] })
    if (name === 'ping_request') next.write('ping_response', fields)
  })
  next.on('error', (error) => report('unreadable', { error: error.message }))
  const write = next.write.bind(next)
  next.write = (name, fields) => {
    if (name === 'success') return write(name, { ...fields, sessionId: fields.uuid })
    if (name !== 'finish_configuration' || !manner.holds) return write(name, fields)
    release = () => write(name, fields)
    report('held')
  }
}

function bar() {
  const key = Buffer.alloc(4)
  if (manner.refusal) client.end('refused', JSON.stringify(manner.refusal))
  if (manner.online) {
    client.write('encryption_begin', { serverId: '', publicKey: key, verifyToken: key, shouldAuthenticate: true })
  }
}

const next = (name) => new Promise((resolve) => client.once(name, resolve))

const operations = {
  start({ version }) {
    data = minecraftData(version)
    ground = flatGround(version)
    const beforePing = (status) => ({ ...status, version: manner.status ?? status.version })
    const options = { host: '127.0.0.1', port: 0, version, 'online-mode': false, keepAlive: false, beforePing }
    const server = protocol.createServer({
      ...options,
      beforeLogin: (each) => Object.assign(each, { uuid: manner.uuid ?? each.uuid }),
      kickTimeout: 600_000,
      hideErrors: true,
      validateChannelProtocol: false,
    })
    server.on('connection', greet).on('playerJoin', sendWorld)
    return new Promise((resolve) => server.once('listening', () => resolve(server.socketServer.address().port)))
  },
  set: ({ changes }) => void Object.assign(manner, changes),
  write: ({ name, fields }) => client.write(name, fields),
  raw({ packets }) {
    for (const hex of packets) client.writeRaw(Buffer.from(hex, 'hex'))
  },
  release: () => release(),
  say: ({ text }) => client.write('system_chat', { content: component(text), isActionBar: false, type: 1 }),
  kick: ({ reason }) => client.end('kicked', component(reason)),
  /** Returns once the bot has read them. */
  signed_lines({ lines }) {
    for (const { sender, signature, text, at } of lines) {
      client.write('player_chat', {
        senderUuid: sender,
        signature: Buffer.from(signature, 'hex'),
        plainMessage: text,
        signedChatContent: JSON.stringify({ text }),
        networkName: component({ text: 'Alex' }),
        senderName: component({ text: 'Alex' }),
        timestamp: BigInt(at),
        salt: 1n,
        globalIndex: 0,
        index: 0,
        previousMessages: [],
        filterType: 0,
        type: data.version['>=']('1.21') ? { chatType: 0 } : 0,
      })
    }
    client.write('ping', { id: 1 })
    return next('pong')
  },
  delete_line: ({ signature }) => client.write('hide_message', { id: 0, signature: Buffer.from(signature, 'hex') }),
  /** As a proxy does between two servers before 1.20.2. */
  log_in_again: () => sendWorld(),
  /** As a portal does, or a plugin with several worlds. */
  respawn() {
    client.write('respawn', { ...withLevel(), copyMetadata: 0 })
    sendSurroundings()
  },
  store_cookie: ({ key, text }) => client.write('store_cookie', { key, value: Buffer.from(text) }),
  dialog({ dialog }) {
    client.write('show_dialog', { dialog: client.state === 'play' ? { data: toNbt(dialog) } : toNbt(dialog) })
  },
  /** As a proxy does between two servers. */
  reconfigure() {
    client.write('start_configuration', {})
    // In the listener itself: the next packet may be in the same read, and belongs to the new state.
    client.once('configuration_acknowledged', () => {
      client.state = 'configuration'
      client.write('finish_configuration', {})
    })
    client.once('finish_configuration', () => {
      client.state = 'play'
      sendWorld()
    })
    return next('configuration_acknowledged')
  },
  async switch_worlds({ times }) {
    for (let done = 0; done < times; done++) {
      const loaded = next('teleport_confirm')
      await operations.reconfigure()
      await loaded
    }
  },
}

serve(operations)
