const { Vec3 } = require('vec3')
const { carried } = require('../hands/inventory')
const { gazeFor, setBlock } = require('../hands/placement')
const { approach, loadedBlock, openSides } = require('../hands/reach')
const { is } = require('../runtime/facts')
const { EYE_HEIGHT, FACES } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')

/** @typedef {import('../hands/placement').Click} Click */

/** @param {import('../runtime/work').Work} work @param {Op.PlaceWork} request */
async function run(work, request) {
  const { bot } = work
  const { item } = request
  const clicks = request.clicks ?? FACES.map(plainClick)
  const position = new Vec3(...request.position)
  carried(bot, item)
  vacancy(bot, position)
  const supports = clicks.flatMap((click) => {
    const support = bot.blockAt(position.offset(...click.against))
    const face = FACES.findIndex((step) => step.offset(...click.against).norm() === 0)
    return support?.boundingBox === 'block' ? [{ position: support.position, face, click, name: support.name }] : []
  })
  if (!supports.length) throw new Failure('no_support', `there is nothing at ${spoken(position)} to place against`)
  const plain = supports.filter(({ name }) => !is('usable', name))
  const sides = plain.length ? plain : supports
  /** @param {import('../hands/reach').Side} side */
  const clickOn = (side) => (supports.find(({ face }) => face === side.face) ?? supports[0]).click
  /** @type {import('../hands/reach').Sight} */
  const canAim = (feet, side) =>
    gazeFor(feet.offset(0, EYE_HEIGHT, 0), position.offset(...clickOn(side).point), clickOn(side)).isOnPoint
  // Where no place gives the facing, it turns its head away as it clicks.
  const side = await approach(work, position, sides, { isClear: canAim }).catch((error) => {
    if (error.outcome?.reason !== 'path_blocked' || !clicks.some(({ yaw, pitch }) => yaw || pitch)) throw error
    return approach(work, position, sides)
  })
  const edit = await setBlock(work, item, vacancy(bot, position), clickOn(side))
  return verified('placed', `placed ${item} at ${spoken(position)}`, { ...edit, spent: { [item]: 1 } })
}

/** On the middle of a face. @param {Vec3} face @returns {Click} */
function plainClick({ x, y, z }) {
  return { against: [-x, -y, -z], point: [0.5 - x / 2, 0.5 - y / 2, 0.5 - z / 2] }
}

/** @param {import('mineflayer').Bot} bot @param {Vec3} position */
function vacancy(bot, position) {
  const block = loadedBlock(bot, position)
  if (is('replaceable', block.name) && !is('hurts', block.name)) return block
  const what = openSides(bot, position).length ? block.name : 'a buried block'
  throw new Failure('occupied', `there is ${what} at ${spoken(position)}`)
}

handle('PlaceWork', run)
