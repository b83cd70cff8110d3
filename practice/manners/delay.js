// A slow network: each direction of a connection holds its bytes for half of the delay.
// The server list's ping is not delayed.
/** @import { Connection } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { Transform } = require('node:stream')
const { setTimeout: sleep } = require('node:timers/promises')
const { mannersOf, switched } = require('./switches')

/** Keeps bytes in order even when the delay shrinks. @param {() => number} delayMs */
function delayLine(delayMs) {
  /** @type {Promise<unknown>} */
  let sent = Promise.resolve()
  return new Transform({
    transform(bytes, _encoding, next) {
      sent = Promise.all([sent, sleep(delayMs())]).then(() => this.push(bytes))
      next()
    },
    flush(done) {
      sent.then(() => done())
    },
  })
}

/** @param {World} world */
exports.server = (world) => {
  /** @type {WeakSet<Connection>} */
  const slowed = new WeakSet()
  const oneWay = () => (mannersOf(world).delayMs ?? 0) / 2

  /** @param {Connection} client */
  function slow(client) {
    if (!oneWay() || slowed.has(client) || world.scriptedNames.has(client.username)) return
    slowed.add(client)
    const { socket, framer, splitter } = /** @type {Connection & Record<'framer' | 'splitter', Transform>} */ (client)
    framer.unpipe(socket).pipe(delayLine(oneWay)).pipe(socket)
    socket.unpipe(splitter).pipe(delayLine(oneWay)).pipe(splitter)
  }

  world.hooks.connected.add((client) => client.once('login_start', () => slow(client)))
  world.hooks.joined.add(({ client }) => slow(client))
  switched.add(() => {
    for (const { client } of world.players.values()) slow(client)
  })
}
