const { Vec3 } = require('vec3')
const { openSides } = require('../reach')

/**
 * The nearest blocks of one kind, those open to the air first. Hidden ore is left out, since servers ban X-ray.
 * @param {import('mineflayer').Bot} bot @param {{name: string, radius: number, count: number}} request
 */
async function findBlocks(bot, { name, radius, count }) {
  const feet = bot.entity.position.floored()
  const { minStateId = 0, maxStateId = 0 } = bot.registry.blocksByName[name]
  /** @param {number} state */
  const matches = (state) => state >= minStateId && state <= maxStateId
  const hidesOre = /_ore$|^ancient_debris$/.test(name)
  /** @type {{position: Vec3, distance: number, exposed: boolean, cost: number}[]} */
  let best = []
  for (const { corner, nearest } of sectionsAround(feet, radius)) {
    if (best.length === count && best[count - 1].cost <= nearest) break
    for (const position of matchesIn(bot, corner, matches)) {
      const distance = position.distanceTo(feet)
      // What lies deep or right underfoot comes later, so that digging in this order makes no pit.
      const effort = distance + 4 * Math.max(0, feet.y - 1 - position.y) + (position.xzDistanceTo(feet) ? 0 : 2)
      if (distance > radius || (best.length >= count && effort >= best[count - 1].cost)) continue
      const exposed = openSides(bot, position).length > 0
      if (exposed || !hidesOre) best.push({ position, distance, exposed, cost: exposed ? effort : effort + 1000 })
    }
    best = best.sort((a, b) => a.cost - b.cost).slice(0, count)
    // One long search would hold up keep-alives.
    await new Promise(setImmediate)
  }
  return best.map(({ position: { x, y, z }, distance, exposed }) => {
    return { x, y, z, name, distance: Math.round(distance * 10) / 10, exposed }
  })
}

/** The 16-block cubes that touch the sphere, nearest first. @param {Vec3} centre @param {number} radius */
function sectionsAround(centre, radius) {
  const sections = []
  const low = centre
    .offset(-radius, -radius, -radius)
    .scaled(1 / 16)
    .floored()
    .scaled(16)
  for (let x = low.x; x <= centre.x + radius; x += 16) {
    for (let y = low.y; y <= centre.y + radius; y += 16) {
      for (let z = low.z; z <= centre.z + radius; z += 16) {
        const corner = new Vec3(x, y, z)
        const nearest = centre
          .max(corner)
          .min(corner.offset(15, 15, 15))
          .distanceTo(centre)
        if (nearest <= radius) sections.push({ corner, nearest })
      }
    }
  }
  return sections.sort((a, b) => a.nearest - b.nearest)
}

/** @param {import('mineflayer').Bot} bot @param {Vec3} corner @param {(state: number) => boolean} matches */
function* matchesIn(bot, corner, matches) {
  const column = /** @type {any} */ (bot.world.getColumnAt(corner))
  const section = column?.sections[(corner.y - (column.minY ?? 0)) >> 4]
  if (!section || (section.palette && !section.palette.some(matches))) return
  const inColumn = new Vec3(0, 0, 0)
  for (let index = 0; index < 4096; index++) {
    inColumn.set(index & 15, corner.y + (index >> 8), (index >> 4) & 15)
    if (matches(column.getBlockStateId(inColumn))) yield inColumn.offset(corner.x, 0, corner.z)
  }
}

module.exports = { findBlocks }
