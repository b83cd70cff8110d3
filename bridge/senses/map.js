// The ground as seen from above, and the bot's trail over it. Only what changed since Python last asked is read.
const { Vec3 } = require('vec3')
const { is } = require('../runtime/facts')
const { handle } = require('../runtime/operations')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {{changed: Map<string, [number, number]>, trail: number[][]}} Uncharted */

// Reading more at once would hold up the body's ticks.
const CHUNKS_AT_ONCE = 12
const TRAIL_STEP = 2
const LONGEST_TRAIL = 512
const DEEPEST = 15
const AROUND = [-2, 0, 2]

/** @param {string} name */
const isTooSlightToChart = (name) => is('invisible', name) || is('gives_way', name) || name === 'tripwire'

/** @type {WeakMap<Bot, Uncharted>} */
const uncharted = new WeakMap()

/** @param {Bot} bot */
function watchGround(bot) {
  /** @type {Uncharted} */
  const waiting = { changed: new Map(), trail: [] }
  uncharted.set(bot, waiting)
  /** @param {Vec3} at */
  const mark = ({ x, z }) => void waiting.changed.set(`${x >> 4},${z >> 4}`, [x >> 4, z >> 4])
  bot.on('chunkColumnLoad', mark)
  bot.on('blockUpdate', (before, after) => {
    if (after && before?.type !== after.type) mark(after.position)
  })
  let last = new Vec3(Infinity, 0, 0)
  bot.on('move', () => {
    const { position } = bot.entity
    if (position.xzDistanceTo(last) < TRAIL_STEP) return
    last = position.clone()
    if (waiting.trail.push([Math.floor(last.x), Math.floor(last.z)]) > LONGEST_TRAIL) waiting.trail.shift()
  })
  const leave = () => void waiting.trail.splice(0)
  bot.on('respawn', leave).on('login', leave)
}

/** What has changed; with `anew`, all that is loaded. @param {Bot} bot @param {Op.ChartQuery} request */
function chart(bot, { anew }) {
  const { changed, trail } = /** @type {Uncharted} */ (uncharted.get(bot))
  for (const { chunkX, chunkZ } of anew ? bot.world.getColumns() : []) {
    changed.set(`${chunkX},${chunkZ}`, [Number(chunkX), Number(chunkZ)])
  }
  function* taken() {
    for (const [key, spot] of changed) {
      changed.delete(key)
      yield spot
    }
  }
  return { ...read(bot, taken()), more: changed.size > 0, trail: trail.splice(0) }
}

/** A sample of the land, by which to know the world. Under a roof it depends on where the bot stands. @param {Bot} bot */
function chartAround(bot) {
  const { x, z } = bot.entity.position.floored()
  const spots = AROUND.flatMap((east) => AROUND.map((south) => [(x >> 4) + east, (z >> 4) + south]))
  return read(bot, isRoofed(bot) ? [] : spots)
}

/** @param {Bot} bot */
const isRoofed = (bot) => bot.game.dimension.endsWith('nether')

/**
 * Each chunk has three numbers a column, x running fastest: its top block's entry in `names`, that block's height, and
 * the depth of the water above it. Under a roof of bedrock, the top is the first floor below the bot's head.
 * @param {Bot} bot @param {Iterable<number[]>} spots
 */
function read(bot, spots) {
  const { dimension, minY = 0, height = 256 } = /** @type {Bot['game'] & {minY?: number, height?: number}} */ (bot.game)
  const roofed = isRoofed(bot)
  const names = ['air']
  /** @type {Map<number, number>} */
  const entries = new Map()
  /** An entry of `names`; 0 for what is looked through, and -1 for water. @param {number} state */
  function entryOf(state) {
    const known = entries.get(state)
    if (known !== undefined) return known
    const name = bot.registry.blocksByStateId[state]?.name ?? 'unknown'
    const entry = isTooSlightToChart(name) ? 0 : is('water', name) ? -1 : names.push(name) - 1
    entries.set(state, entry)
    return entry
  }

  const chunks = []
  for (const [x, z] of spots) {
    const column = /** @type {any} */ (bot.world.getColumn(x, z))
    if (!column) continue
    const filled = column.sections.findLastIndex((/** @type {any} */ each) => each && each.solidBlockCount !== 0)
    const top = roofed ? Math.floor(bot.entity.position.y) + 2 : minY + Math.min(height, 16 * (filled + 1)) - 1
    const cells = []
    const at = new Vec3(0, 0, 0)
    for (let index = 0; index < 256; index++) {
      let [entry, depth] = [0, 0]
      at.set(index & 15, top, index >> 4)
      while (roofed && at.y > minY && entryOf(column.getBlockStateId(at))) at.y--
      for (; at.y >= minY; at.y--) {
        entry = entryOf(column.getBlockStateId(at))
        if (entry > 0 || (entry < 0 && ++depth === DEEPEST)) break
      }
      cells.push(Math.max(entry, 0), at.y + depth, depth)
    }
    if (chunks.push({ x, z, cells }) === CHUNKS_AT_ONCE) break
  }
  return { dimension, names, chunks }
}

handle('ChartQuery', chart)
handle('ChartAroundQuery', chartAround)

module.exports = { watchGround }
