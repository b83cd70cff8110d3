// Doors, beds and tall plants fill two cells.
const { FACES } = require('./geometry')

const FACE_NAMES = ['down', 'up', 'north', 'south', 'west', 'east']

/** @param {import('prismarine-block').Block} block */
function otherHalfOf(block) {
  const { half, part, facing } = block.getProperties()
  const towards = half === 'lower' || half === 'upper' ? 'up' : part ? String(facing) : undefined
  if (!towards) return undefined
  return block.position.plus(FACES[FACE_NAMES.indexOf(towards)].scaled(half === 'upper' || part === 'head' ? -1 : 1))
}

module.exports = { otherHalfOf }
