// The measures of a player and of a block, and the blocks that fill two cells.
const { Vec3 } = require('vec3')

const EYE_HEIGHT = 1.62
const CROUCHED_EYE_HEIGHT = 1.27
/** The step out of each face of a block, by the face's number in the protocol. */
const FACES = [
  new Vec3(0, -1, 0),
  new Vec3(0, 1, 0),
  new Vec3(0, 0, -1),
  new Vec3(0, 0, 1),
  new Vec3(-1, 0, 0),
  new Vec3(1, 0, 0),
]
const TOP = 1

/** @param {import('mineflayer').Bot} bot */
const eyesOf = (bot) =>
  bot.entity.position.offset(0, bot.getControlState('sneak') ? CROUCHED_EYE_HEIGHT : EYE_HEIGHT, 0)

const FACE_NAMES = ['down', 'up', 'north', 'south', 'west', 'east']

/** @param {import('prismarine-block').Block} block */
function otherHalfOf(block) {
  const { half, part, facing } = block.getProperties()
  const towards = half === 'lower' || half === 'upper' ? 'up' : part ? String(facing) : undefined
  if (!towards) return undefined
  return block.position.plus(FACES[FACE_NAMES.indexOf(towards)].scaled(half === 'upper' || part === 'head' ? -1 : 1))
}

module.exports = { EYE_HEIGHT, FACES, TOP, eyesOf, otherHalfOf }
