// The server's word. Nothing here reads what the client only predicted.
const { inventoryCounts } = require('../hands/inventory')
const { is } = require('./facts')
const { Failure } = require('./outcome')

/** @typedef {import('./work').Work} Work */

const ANSWER_MS = 10_000

/** The connections whose server has answered a request for statistics. @type {WeakSet<object>} */
const answering = new WeakSet()

/**
 * Waits until the server has dealt with all that was sent before now; any correction has then arrived.
 * Servers answer a request for statistics in order. Only where one never has do two of its clock packets stand in,
 * since those also come down a line that carries nothing up.
 * @param {Work} work
 */
async function roundTrip(work) {
  /** @type {import('node:events').EventEmitter} */
  const client = work.bot._client
  let answered = false
  let clockPackets = 0
  const onStatistics = () => {
    answered = true
    // Behind a proxy, the next login is another server's.
    if (!answering.has(client)) client.once('login', () => answering.delete(client))
    answering.add(client)
  }
  const onTime = () => clockPackets++
  client.on('statistics', onStatistics).on('update_time', onTime)
  try {
    work.bot._client.write('client_command', { actionId: 1 })
    if (!(await work.until(() => answered || (clockPackets >= 2 && !answering.has(client)), ANSWER_MS))) {
      throw new Failure('no_answer', 'the server did not answer', 'unknown')
    }
  } finally {
    client.off('statistics', onStatistics).off('update_time', onTime)
  }
}

/**
 * As `blockChange`, for a block that is placed from the hand. The server shows the hand only at the end of its tick, and
 * a click with the last of a stack that has gone would look refused.
 * @param {Work} work @param {import('prismarine-block').Block} before @param {string} refused
 */
async function blockPlaced(work, before, refused) {
  const held = work.bot.heldItem
  const after = await blockChange(work, before, refused)
  if (held?.count === 1) await work.until(() => work.bot.heldItem !== held, 1000)
  return after
}

/** @param {{name: string} | null} one @param {{name: string}} other */
const isSameBlock = (one, other) => one?.name === other.name || (is('dirt', one?.name) && is('dirt', other.name))

/**
 * The block at `position` once the server has changed it. The bridge never writes to its own copy of the world, so a
 * change there came in a packet.
 * @param {Work} work @param {import('prismarine-block').Block} before @param {string} refused
 * @param {number} [digMs] A server that lags counts as much again of its own time.
 */
async function blockChange(work, before, refused, digMs = 0) {
  const changed = () => {
    const now = work.bot.blockAt(before.position)
    return now && !isSameBlock(now, before) ? now : undefined
  }
  if (!(await work.until(changed, 250))) {
    await roundTrip(work)
    // A server that counted fewer ticks than we did finishes the dig by itself a little later.
    await work.until(changed, 1500 + 2 * digMs)
  }
  const after = changed()
  if (!after) throw new Failure('rejected_by_server', refused)
  return after
}

/** Whether the server took one of the item for its use. @param {Work} work @param {Record<string, number>} before @param {string} item */
function usedUp(work, before, item) {
  return work.resumable(async () => {
    await roundTrip(work)
    // Slots are sent at the end of the server's tick.
    return work.until(() => (inventoryCounts(work.bot)[item] ?? 0) < before[item], 1000)
  })
}

/**
 * Counts by item what the server says that an entity picked up, until `stop` is called.
 * @param {import('mineflayer').Bot} bot @param {number} collectorId
 */
function watchPickups(bot, collectorId) {
  /** @type {Record<string, number>} */
  const counts = {}
  /** @param {{collectedEntityId: number, collectorEntityId: number, pickupItemCount: number}} packet */
  function onCollect(packet) {
    const item = droppedItem(bot.entities[packet.collectedEntityId])
    if (item && packet.collectorEntityId === collectorId) {
      counts[item.name] = (counts[item.name] ?? 0) + packet.pickupItemCount
    }
  }
  bot._client.on('collect', onCollect)
  return { counts, stop: () => bot._client.off('collect', onCollect) }
}

/** @param {import('prismarine-entity').Entity | undefined} entity */
function droppedItem(entity) {
  try {
    return entity?.getDroppedItem() ?? undefined
  } catch {
    // Its metadata has not arrived yet.
    return undefined
  }
}

module.exports = { droppedItem, isSameBlock, roundTrip, blockChange, blockPlaced, usedUp, watchPickups }
