// Sends each player the chunks around them, nearest first, and lets go of chunks that nobody is near.
// Differs from the game: every loaded chunk ticks, and no other.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */
const { chunkPacket } = require('../engine/chunk-packet')
const { chunkKey } = require('../engine/chunks')

const MOST_IN_A_BATCH = 9
const MOST_UNANSWERED_BATCHES = 4
const MOST_LOADS_AT_ONCE = 4
const TICKS_KEPT_UNWANTED = 200
// A scripted player reads no chunks; it only keeps the ground around it loaded.
const SCRIPTED_RADIUS = 2

/** @typedef {{x: number, z: number}} Spot */
/** @type {WeakMap<Player, {centre?: Spot, inView: Spot[], unsent: Spot[], unanswered: number}>} */
const views = new WeakMap()

/** The game's round view, with its margin of one chunk. @param {Spot} centre @param {number} radius */
function spotsAround(centre, radius) {
  const spots = []
  for (let dx = -radius - 1; dx <= radius + 1; dx++) {
    for (let dz = -radius - 1; dz <= radius + 1; dz++) {
      const gap = Math.hypot(Math.max(Math.abs(dx) - 1, 0), Math.max(Math.abs(dz) - 1, 0))
      if (gap < radius) spots.push({ x: centre.x + dx, z: centre.z + dz, distance: Math.hypot(dx, dz) })
    }
  }
  return spots.sort((a, b) => a.distance - b.distance)
}

/** Chunks that could not be read. Each is reported once, and stays a hole. @type {WeakMap<World, Set<number>>} */
const holes = new WeakMap()

/** @param {World} world @param {Spot} spot */
function fetchChunk(world, { x, z }) {
  const unreadable = holes.get(world) ?? new Set()
  holes.set(world, unreadable)
  if (unreadable.has(chunkKey(x, z))) return
  world.chunks.load(x, z).catch((error) => {
    if (!unreadable.has(chunkKey(x, z))) world.fault(error.userFacing ? error.message : error)
    unreadable.add(chunkKey(x, z))
  })
}

/** @param {Player} player */
function stream(player) {
  const { world } = player
  const view = views.get(player)
  if (!view) return
  const centre = { x: Math.floor(player.position.x) >> 4, z: Math.floor(player.position.z) >> 4 }
  if (view.centre?.x !== centre.x || view.centre.z !== centre.z) {
    const inView = spotsAround(centre, player.scripted ? SCRIPTED_RADIUS : world.options.viewDistance)
    const kept = new Set(inView.map(({ x, z }) => chunkKey(x, z)))
    player.send('update_view_position', { chunkX: centre.x, chunkZ: centre.z })
    for (const { x, z } of view.inView) {
      const key = chunkKey(x, z)
      if (!kept.has(key) && player.chunks.delete(key)) player.send('unload_chunk', { chunkX: x, chunkZ: z })
    }
    Object.assign(view, { centre, inView, unsent: inView.filter(({ x, z }) => !player.chunks.has(chunkKey(x, z))) })
  }
  if (!view.unsent.length || view.unanswered >= MOST_UNANSWERED_BATCHES) return

  /** @type {import('../engine/chunks').Chunk[]} */
  const batch = []
  view.unsent = view.unsent.filter(({ x, z }) => {
    const chunk = world.chunks.loaded.get(chunkKey(x, z))
    if (!chunk && world.chunks.loadsUnderWay < MOST_LOADS_AT_ONCE) fetchChunk(world, { x, z })
    if (!chunk || batch.length === MOST_IN_A_BATCH) return true
    batch.push(chunk)
    return false
  })
  for (const { x, z } of batch) player.chunks.add(chunkKey(x, z))
  if (!batch.length || player.scripted) return
  player.send('chunk_batch_start', {})
  for (const chunk of batch) player.send('map_chunk', chunkPacket(chunk, world.hooks.shownSections.ask(chunk)))
  player.send('chunk_batch_finished', { batchSize: batch.length })
  view.unanswered++
  for (const { x, z } of batch) world.hooks.chunkSent.emit({ player, x, z })
}

/** @param {World} world */
function unloadUnwanted(world) {
  const spawn = { x: world.spawn.x >> 4, z: world.spawn.z >> 4 }
  for (const { x, z } of [spawn, ...[...world.players.values()].flatMap((player) => views.get(player)?.inView ?? [])]) {
    const chunk = world.chunks.loaded.get(chunkKey(x, z))
    if (chunk) chunk.wantedAt = world.age
  }
  for (const chunk of world.chunks.loaded.values()) {
    if (world.age - chunk.wantedAt > TICKS_KEPT_UNWANTED) world.chunks.unload(chunk).catch(world.fault)
  }
}

/** @param {World} world */
exports.server = (world) => {
  world.hooks.tick.add((age) => {
    for (const player of world.players.values()) stream(player)
    if (age % 20 === 0) unloadUnwanted(world)
  })
  world.hooks.joined.add(stream)
  world.onPacket('chunk_batch_received', (player) => {
    const view = views.get(player)
    if (view?.unanswered) view.unanswered--
  })
}

/** @param {Player} player */
exports.player = (player) => {
  views.set(player, { inView: [], unsent: [], unanswered: 0 })
}
