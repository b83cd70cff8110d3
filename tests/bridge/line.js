// The real bridge on a loopback line to a bare minecraft-protocol server, which sends only what a test tells it to.
const { registryOf } = require('../../bridge/patches')
require('../support/facts')
const assert = require('node:assert/strict')
const { EventEmitter, once } = require('node:events')
const protocol = require('minecraft-protocol')
const nbt = require('prismarine-nbt')
const { Session } = require('../../bridge/runtime/session')

const BOT_ID = 1
const CHUNKS = [-1, 0, 1, 2]

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

async function until(condition) {
  for (let waited = 0; !condition(); waited += 20) {
    assert.ok(waited < 60_000, `Never true: ${condition}`)
    await sleep(20)
  }
}

function flatGround(registry) {
  const chunk = new (require('prismarine-chunk')(registry))({ minY: -64, worldHeight: 384 })
  for (let cell = 0; cell < 256; cell++) {
    chunk.setBlockStateId({ x: cell % 16, y: 63, z: cell >> 4 }, registry.blocksByName.stone.defaultState)
  }
  const masks = { skyLightMask: [], blockLightMask: [], emptySkyLightMask: [], emptyBlockLightMask: [] }
  const heightmaps = registry.version['>=']('1.21.5') ? [] : nbt.comp({})
  return { heightmaps, chunkData: chunk.dump(), blockEntities: [], ...masks, skyLight: [], blockLight: [] }
}

/** The library's server does not know of this field of 26.2. */
function addSessionId(client) {
  const write = client.write.bind(client)
  client.write = (name, fields) => write(name, name === 'success' ? { ...fields, sessionId: fields.uuid } : fields)
}

class Line {
  /** Every packet of play that the server got, with its `name`. */
  heard = []
  events = new EventEmitter()
  #teleports = 0
  #works = 0

  async open(version) {
    this.registry = registryOf(version)
    const address = { host: '127.0.0.1', port: 0, version }
    this.server = protocol.createServer({ ...address, 'online-mode': false, validateChannelProtocol: false })
    this.server.on('connection', addSessionId)
    await once(this.server, 'listening')
    const { port } = this.server.socketServer.address()
    const options = { ...address, port, username: 'Crofter', tokens: null, cookies: null, speed: 1000 }
    this.session = new Session(options, (event, fields) => this.events.emit(event, fields))
    this.bot = this.session.bot
    this.bot.on('error', console.error)
    ;[this.client] = await once(this.server, 'playerJoin')
    this.client.on('packet', (fields, { name }) => {
      this.heard.push({ ...fields, name })
      if (name === 'client_command' && [1, 'request_stats'].includes(fields.actionId)) {
        this.send('statistics', { entries: [] })
      }
    })
    this.send('login', { ...this.registry.loginPacket, entityId: BOT_ID, enforcesSecureChat: false })
    this.send('update_health', { health: 20, food: 20, foodSaturation: 5 })
    this.sendLand()
    await this.teleport(0.5, 0.5)
    return this
  }

  close() {
    this.bot.end()
    this.server.close()
  }

  send(name, fields) {
    this.client.write(name, fields)
  }

  sendLand(chunks = CHUNKS) {
    const ground = flatGround(this.registry)
    for (const x of chunks) for (const z of [-1, 0]) this.send('map_chunk', { x, z, ...ground })
  }

  /** Returns once the bot says that it stands there. */
  async teleport(x, z) {
    const still = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: this.registry.version['>=']('1.21.2') ? {} : 0 }
    this.heard = []
    this.send('position', { teleportId: ++this.#teleports, x, y: 64, z, ...still })
    // A move from before the teleport may still be on its way.
    const since = () => this.heard.slice(this.heard.findIndex(({ name }) => name === 'teleport_confirm'))
    await until(() => this.position?.x === x && since().some((move) => move.onGround ?? move.flags?.onGround))
  }

  /** Returns once the bot stands in the new world. */
  respawn({ copyMetadata = 0 } = {}) {
    const login = this.registry.loginPacket
    this.send('respawn', { ...login, dimension: login.worldType, gamemode: 0, previousGamemode: 0, copyMetadata })
    this.sendLand()
    return this.teleport(1.5, 0.5)
  }

  /** As the server last heard. */
  get position() {
    return this.heard.findLast(({ name }) => name.startsWith('position'))
  }

  spawn(entityId, kind, x, objectUUID = `00000000-0000-4000-8000-00000000000${entityId}`) {
    const [type, velocity] = [this.registry.entitiesByName[kind].id, { x: 0, y: 0, z: 0 }]
    const look = { yaw: 0, pitch: 0, headPitch: 0 }
    this.send('spawn_entity', { entityId, objectUUID, type, x, y: 64, z: 0.5, ...look, objectData: 0, velocity })
  }

  goto(target) {
    return this.work(target.player ? 'GotoPlayerWork' : 'GotoWork', target)
  }

  async work(name, args) {
    const limits = { job: `job${++this.#works}`, start: [0, 64, 0], maxTravel: null }
    this.session.worker.start({ work: this.#works, name, args, limits })
    return (await once(this.events, 'finished'))[0]
  }
}

module.exports = { BOT_ID, Line, sleep, until }
