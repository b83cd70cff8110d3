// Offers packs during configuration, and holds the player there until each is answered under its own id.
// Stock Mineflayer 4.39 answers with the wrong id, and never gets in.
/** @import { Connection } from '../engine/types' */
/** @import { Packet } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { randomUUID } = require('node:crypto')
const { mannersOf } = require('./switches')

const RESULTS = ['loaded', 'declined', 'failed', 'accepted', 'downloaded', 'invalid_url', 'failed_reload', 'discarded']
const UNDER_WAY = ['accepted', 'downloaded']
const KEEP_ALIVE_MS = 15_000
const REPLIES_KEPT = 1000

/** @typedef {{player: string, pack: number | null, result: string}} Reply `pack` counts from 1; null is an id never offered. */

/** @param {World} world @param {Connection} client @param {number} count
 * @param {(reply: Reply) => void} record @param {() => void} finish */
function offer(world, client, count, record, finish) {
  /** @type {string[]} */
  const ids = Array.from({ length: count }, () => randomUUID())
  const unanswered = new Set(ids)
  const keepAlive = setInterval(() => client.write('keep_alive', { keepAliveId: BigInt(Date.now()) }), KEEP_ALIVE_MS)
  client.once('end', () => clearInterval(keepAlive))
  client.on('resource_pack_receive', (/** @type {Packet} */ packet) => {
    const result = RESULTS[packet.result] ?? 'unknown'
    record({ player: client.username, pack: ids.indexOf(packet.uuid) + 1 || null, result })
    if (UNDER_WAY.includes(result) || !unanswered.delete(packet.uuid) || unanswered.size > 0) return
    clearInterval(keepAlive)
    finish()
  })
  for (const uuid of ids) {
    // Nothing is served there. A real client reports a failed download, and is let in.
    client.write('add_resource_pack', {
      uuid,
      url: `http://127.0.0.1:${world.port}/${uuid}.zip`,
      hash: '',
      forced: false,
    })
  }
}

/** @param {World} world */
exports.server = (world) => {
  /** @type {Reply[]} */
  const replies = []
  const record = (/** @type {Reply} */ reply) => replies.push(reply) > REPLIES_KEPT && replies.shift()
  world.control('resource_pack_replies', () => replies)

  world.hooks.connected.add((client) => {
    const { resourcePacks: count } = mannersOf(world)
    if (!count) return
    // minecraft-protocol ends configuration as soon as it begins, and has no hook between.
    const write = client.write.bind(client)
    client.write = (name, packet) => {
      if (name !== 'finish_configuration' || world.scriptedNames.has(client.username)) write(name, packet)
      else offer(world, client, count, record, () => write(name, packet))
    }
  })
}
