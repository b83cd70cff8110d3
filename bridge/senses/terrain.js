// The surface of the land, as plain facts. Python decides where to settle.
const { Vec3 } = require('vec3')
const { is } = require('../runtime/facts')
const { handle } = require('../runtime/operations')
const { isDecoy } = require('./anti_xray')
const { showUnseen } = require('./chunks')

/** @typedef {import('mineflayer').Bot} Bot */

const MOST_A_SECTION = 96

/** These cannot be stood on, but a column that has one is not bare ground. @param {string} name */
const standsOut = (name) => ['water', 'hurts_within', 'stalk', 'field_crop'].some((trait) => is(trait, name))

/**
 * For each column of a square, z running fastest: the height and name of its ground, and whether a tree stands on it.
 * A column that is not loaded is null.
 * @param {Bot} bot @param {Op.TerrainQuery} request
 */
async function terrain(bot, { x: middleX, z: middleZ, radius }) {
  const columns = []
  for (let x = middleX - radius; x <= middleX + radius; x++) {
    for (let z = middleZ - radius; z <= middleZ + radius; z++) columns.push(groundOf(bot, x, z))
    // One long search would hold up keep-alives.
    await new Promise(setImmediate)
  }
  return columns
}

/** A stump or a bench may be someone's, so no plot is laid over it. @param {Bot} bot @param {any} column @param {Vec3} cell */
function isLoneLog(bot, column, cell) {
  const [below, above] = [-1, 1].map(
    (dy) => bot.registry.blocksByStateId[column.getBlockStateId(cell.offset(0, dy, 0))]?.name,
  )
  return is('soil', below) && !is('log', above) && !is('leaves', above)
}

/** @param {Bot} bot @param {number} x @param {number} z @returns {[number, string, boolean] | null} */
function groundOf(bot, x, z) {
  const column = /** @type {any} */ (bot.world.getColumn(x >> 4, z >> 4))
  if (!column) return null
  const bottom = column.minY ?? 0
  let sections = column.sections.length
  while (sections && !column.sections[sections - 1]?.solidBlockCount) sections--
  let hasTree = false
  for (const cell = new Vec3(x & 15, bottom + 16 * sections - 1, z & 15); cell.y >= bottom; cell.y--) {
    const state = column.getBlockStateId(cell)
    if (!state) continue
    const { name, boundingBox } = bot.registry.blocksByStateId[state] ?? { name: 'unknown', boundingBox: 'block' }
    if (is('log', name) && isLoneLog(bot, column, cell)) return [cell.y, name, false]
    if (is('log', name)) hasTree = true
    else if (standsOut(name) || (boundingBox === 'block' && !is('leaves', name) && name !== 'snow'))
      return [cell.y, name, hasTree]
  }
  return null
}

/**
 * Where blocks of those names stand in the loaded chunks of a square, from `lowest` up. A crowded section gives a part.
 * @param {Bot} bot @param {Op.FindAnyQuery} request
 */
async function findAny(bot, { x, z, radius, names, lowest }) {
  showUnseen(bot, [{ from: [x - radius, lowest, z - radius], to: [x + radius, lowest, z + radius] }])
  const ids = new Set(names.map((name) => bot.registry.blocksByName[name].id))
  /** @param {number} state */
  const matches = (state) => ids.has(bot.registry.blocksByStateId[state]?.id)
  const found = []
  for (let chunkX = (x - radius) >> 4; chunkX <= (x + radius) >> 4; chunkX++) {
    for (let chunkZ = (z - radius) >> 4; chunkZ <= (z + radius) >> 4; chunkZ++) {
      const column = /** @type {any} */ (bot.world.getColumn(chunkX, chunkZ))
      for (const [index, section] of (column?.sections ?? []).entries()) {
        const bottom = (column.minY ?? 0) + 16 * index
        if (bottom + 15 < lowest || !section?.solidBlockCount || section.palette?.some(matches) === false) continue
        const cells = []
        const cell = new Vec3(0, 0, 0)
        for (let at = 0; at < 4096; at++) {
          cell.set(at & 15, bottom + (at >> 8), (at >> 4) & 15)
          const state = column.getBlockStateId(cell)
          const position = cell.y >= lowest && matches(state) && cell.offset(16 * chunkX, 0, 16 * chunkZ)
          if (position && !isDecoy(bot, position, state)) cells.push(position.toArray())
        }
        const stride = Math.ceil(cells.length / MOST_A_SECTION)
        found.push(...cells.filter((_, nth) => nth % stride === 0))
      }
      await new Promise(setImmediate)
    }
  }
  return found
}

handle('TerrainQuery', terrain)
handle('FindAnyQuery', findAny)
