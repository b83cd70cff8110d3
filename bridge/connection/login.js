// Logging in: reports how far it has come (Python keeps the deadlines), and answers what a server waits for before it
// lets a player in or passes one on: resource packs, cookies and transfers.
const { flushCompileCache } = require('node:module')
const { reportChanges } = require('../senses/events')
const { watchLevel } = require('./level')
const { intercept } = require('./outgoing')

/** @typedef {import('mineflayer').Bot} Bot */

const CHUNKS_AROUND = [-32, -16, 0, 16, 32]
const LOOK_MS = 50
// A lobby may send few chunks or none, so a pause in their coming also ends the loading.
const PAUSE_WALL_MS = { onGround: 3000, inVoid: 6000 }
// A server tells its age at once, or else each second.
const AGE_WITHIN_MS = 1200

/** @param {Bot} bot @param {import('../runtime/session').Options} options @param {import('../runtime/session').Emit} emit */
function reportJoining(bot, { speed }, emit) {
  const client = bot._client
  /** @type {NodeJS.Timeout | undefined} */
  let looking
  let placed = false
  let looksSinceChunk = 0
  let looks = 0

  // Mineflayer's own `spawn` waits for a health packet, which a login plugin may hold back.
  function look() {
    if (!placed || (++looks * LOOK_MS < AGE_WITHIN_MS && bot.time.age === undefined)) return
    const pause = PAUSE_WALL_MS[hasChunk(bot, 0, 0) ? 'onGround' : 'inVoid'] * speed
    const surrounded = CHUNKS_AROUND.every((x) => CHUNKS_AROUND.every((z) => hasChunk(bot, x, z)))
    if (!surrounded && ++looksSinceChunk * LOOK_MS < pause) return
    clearInterval(looking)
    emit('step', { step: 'present', name: bot.username, version: bot.version })
    // Node writes its cache only at an orderly exit, and this process is always killed.
    setTimeout(flushCompileCache, LOOK_MS * speed)
  }

  client.on('state', (state) => {
    if (state !== 'configuration') return
    clearInterval(looking)
    reportChanges(bot)
    emit('step', { step: 'configuring' })
  })
  watchLevel(bot, () => {
    // What was seen in the last world belongs to its memory.
    reportChanges(bot)
    placed = false
    looks = 0
    looksSinceChunk = 0
    clearInterval(looking)
    looking = setInterval(look, LOOK_MS)
    emit('step', { step: 'loading' })
  })
  client.on('position', () => {
    placed = true
  })
  bot.on('chunkColumnLoad', () => {
    looksSinceChunk = 0
  })
}

/** @param {Bot} bot @param {number} east @param {number} south */
function hasChunk(bot, east, south) {
  return Boolean(bot.world.getColumnAt(bot.entity.position.offset(east, 0, south)))
}

const PACK_ACCEPTED = 3
const PACK_DOWNLOADED = 4
const PACK_LOADED = 0
const TRANSFER_INTENT = 3
const MOST_COOKIES = 64

/**
 * @param {import('mineflayer').Bot} bot @param {import('../runtime/session').Options} options
 * @param {import('../runtime/session').Emit} emit
 */
function answerLoginRequests(bot, options, emit) {
  const client = bot._client
  const cookies = new Map(Object.entries(options.cookies ?? {}))

  // The bot has no eyes, so nothing is downloaded.
  client.on('add_resource_pack', ({ uuid }) => {
    for (const result of [PACK_ACCEPTED, PACK_DOWNLOADED, PACK_LOADED]) {
      client.write('resource_pack_receive', { uuid, result })
    }
  })
  client.on('resource_pack_send', () => {
    for (const result of [PACK_ACCEPTED, PACK_LOADED]) client.write('resource_pack_receive', { result })
  })

  client.on('store_cookie', ({ key, value }) => {
    if (cookies.has(key) || cookies.size < MOST_COOKIES) cookies.set(key, value.toString('base64'))
  })
  client.on('cookie_request', ({ cookie: key }) => {
    const value = cookies.get(key)
    client.write('cookie_response', { key, value: value === undefined ? undefined : Buffer.from(value, 'base64') })
  })
  client.on('transfer', ({ host, port }) => emit('transfer', { host, port, cookies: Object.fromEntries(cookies) }))

  if (options.cookies) {
    intercept(client, 'transfer', (name, packet, next) =>
      next(name, name === 'set_protocol' ? { ...packet, nextState: TRANSFER_INTENT } : packet),
    )
  }
}

module.exports = { answerLoginRequests, reportJoining }
