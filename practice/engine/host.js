// Starts flying-squid with our plugins in place of its own, which are lenient or out of date at this version.
/** @import { Options, Plugin } from './types' */
const { once } = require('node:events')
const fs = require('node:fs')
const path = require('node:path')
const { openTerrain } = require('../terrain')
const { UserError } = require('./errors')
const { admit, enter } = require('./joining')
const { VERSION, registry } = require('./registry')
const { World } = require('./world')

/** Every file of these folders is a plugin. @returns {Plugin[]} */
function findPlugins() {
  return ['mechanics', 'manners', 'control']
    .map((name) => path.join(__dirname, '..', name))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) =>
      fs
        .readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((file) => file.endsWith('.js'))
        .sort()
        .map((file) => require(path.join(folder, file))),
    )
}

/** @param {NodeJS.ErrnoException} error @param {Options} options */
function listeningError({ code }, { host: address, port }) {
  if (code === 'EADDRINUSE') return new UserError(`Port ${port} is already in use on ${address}; choose another port.`)
  return new UserError(`Cannot listen on ${address} port ${port} (${code}); choose another address or port.`)
}

/** Returns what ends the listening and every connection. @param {World} world @param {Plugin[]} plugins */
async function listen(world, plugins) {
  const { options } = world
  /** @param {{_server: import('node:events').EventEmitter}} squid */
  const connections = ({ _server: server }) => {
    server.on('connection', (client) => admit(world, client, () => enter(world, client, plugins).catch(world.fault)))
  }
  // Named by variables because flying-squid's source does not pass a type check.
  const [squidName, loaderName] = ['flying-squid', 'flying-squid/src/lib/plugins']
  const loader = require(loaderName)
  loader.initPlugins = () => {
    loader.builtinPlugins = [
      { server: connections },
      ...plugins.map((plugin) => ({ server: () => plugin.server?.(world) })),
    ]
  }
  const squid = require(squidName).createMCServer({
    version: VERSION,
    host: options.host,
    port: options.port,
    motd: 'Crofter practice world',
    'online-mode': false,
    hideErrors: true,
    // It would check the library's own schemas at every join, for a quarter of a second.
    validateChannelProtocol: false,
    errorHandler: (/** @type {import('./types').Connection} */ client) => client.end('Network Protocol Error'),
    // A slow machine is no faster in a fast world, so this stays 30 wall seconds.
    kickTimeout: 30_000 * options.speed,
  })
  await once(squid, 'listening').catch((error) => Promise.reject(listeningError(error, options)))
  squid.on('error', world.fault)
  const { socketServer, clients } = squid._server
  const { address, port } = socketServer.address()
  Object.assign(world, { address, port })
  return () => {
    socketServer.close()
    for (const client of Object.values(clients)) client.socket.destroy()
  }
}

/** @param {Options} options @param {(message: object) => void} send @param {(error: unknown) => void} fault */
async function host(options, send, fault) {
  const { seed, source, copy, saveDir, flat } = options
  const terrain = /** @type {any} */ (await openTerrain({ registry, seed, source, copy, saveDir, flat }))
  try {
    const world = new World(options, terrain, send, fault)
    const hangUp = await listen(world, findPlugins())
    await world.chunks.loadArea(world.spawn)
    world.startTicking()
    return { world, hangUp }
  } catch (error) {
    await terrain.close()
    throw error
  }
}

module.exports = { host }
