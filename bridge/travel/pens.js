// Whether a gate is all that holds someone's animals in.
const { is, isLivestock } = require('../runtime/facts')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('vec3').Vec3} Vec3 */

const LARGEST_PEN = 2500
const ANIMALS_WITHIN = 48

/**
 * True for a shut gate with enclosed animals on its far side; one can slip out in the moment that it is open.
 * @param {Bot} bot @param {Vec3} gate
 */
function pensAnimals(bot, gate) {
  const block = bot.blockAt(gate, false)
  if (!block?.name.endsWith('_fence_gate') || block.getProperties().open) return false
  const animals = Object.values(bot.entities).filter(
    (entity) => isLivestock(entity) && entity.position.distanceTo(gate) <= ANIMALS_WITHIN,
  )
  if (!animals.length) return false
  const axis = ['east', 'west'].includes(String(block.getProperties().facing)) ? 'x' : 'z'
  const beyond = gate.clone()
  beyond[axis] += bot.entity.position[axis] < gate[axis] + 0.5 ? 1 : -1
  const pen = enclosure(bot, beyond)
  // An animal that leans on the fence has its middle in the fence's own block.
  return animals.some(({ position }) =>
    [-0.4, 0.4].some((dx) => [-0.4, 0.4].some((dz) => pen.has(columnOf(position.offset(dx, 0, dz))))),
  )
}

/** @param {Vec3} position */
const columnOf = ({ x, z }) => `${Math.floor(x)} ${Math.floor(z)}`

/** The columns that can be walked to from a cell; none when they lead into the open. @param {Bot} bot @param {Vec3} from */
function enclosure(bot, from) {
  const inside = new Set([columnOf(from)])
  const cells = [from]
  for (const cell of cells) {
    if (cells.length > LARGEST_PEN) return new Set()
    for (const next of [cell.offset(1, 0, 0), cell.offset(-1, 0, 0), cell.offset(0, 0, 1), cell.offset(0, 0, -1)]) {
      const feet = inside.has(columnOf(next)) ? undefined : footing(bot, next)
      if (feet) {
        inside.add(columnOf(feet))
        cells.push(feet)
      }
    }
  }
  return inside
}

/** Where an animal would stand after a step into this cell; undefined where it is barred. @param {Bot} bot @param {Vec3} cell */
function footing(bot, cell) {
  const [beneath, feet, head] = [-1, 0, 1].map((up) => bot.blockAt(cell.offset(0, up, 0), false))
  if (!beneath || !feet || !head || head.boundingBox === 'block') return undefined
  if (is('barrier', feet.name) || is('barrier', beneath.name)) return undefined
  return cell.offset(0, feet.boundingBox === 'block' ? 1 : beneath.boundingBox === 'block' ? 0 : -1, 0)
}

module.exports = { pensAnimals }
