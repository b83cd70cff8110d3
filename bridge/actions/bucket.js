// Fills a bucket with water, or pours it out. The server acts on what the bot looks at, so the line of sight is checked.
const { Vec3 } = require('vec3')
const { holdNamed } = require('../hands/gear')
const { carried, inventoryCounts } = require('../hands/inventory')
const { approach, openSides } = require('../hands/reach')
const { usedUp } = require('../runtime/evidence')
const { is } = require('../runtime/facts')
const { EYE_HEIGHT, FACES } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')
const { withPermit } = require('../runtime/permits')
const { reportChanges } = require('../senses/events')

/** @typedef {import('mineflayer').Bot} Bot */

const STEPS_OF_SIGHT = 100
/** It never stands in the very middle of a block, so a line that grazes a corner from there will not do. */
const SWAY = 0.15

/** @param {import('../runtime/work').Work} work @param {Op.BucketWork} request */
async function run(work, request) {
  const { bot } = work
  const { item } = request
  const position = new Vec3(...request.position)
  const fills = item === 'bucket'
  carried(bot, item)
  const sides = fills ? openSides(bot, position) : wallsAround(bot, position)
  if (!sides.length) throw new Failure(fills ? 'not_exposed' : 'no_support', `I cannot aim at ${spoken(position)}`)
  /** Water stands a little lower than its block. @param {import('../hands/reach').Side} side */
  const aimAt = (side) => side.position.offset(0.5, 0.5, 0.5).plus(FACES[side.face].scaled(fills ? 0.35 : 0.5))
  /** @type {import('../hands/reach').Sight} */
  const isClear = (feet, side) =>
    [-SWAY, SWAY].every((dx) =>
      [-SWAY, SWAY].every((dz) => !inTheWay(bot, feet.offset(dx, 0, dz), aimAt(side), position)),
    )
  const aim = aimAt(await approach(work, position, sides, { isClear }))
  await holdNamed(work, item)
  await bot.lookAt(aim, true)
  await work.ticks(2)

  const before = inventoryCounts(bot)
  await withPermit(work, 'bucket', position, () => {
    const obstacle = inTheWay(bot, bot.entity.position, aim, position)
    if (obstacle) throw new Failure('out_of_range', `there is ${obstacle} in the way of my bucket`)
    bot.activateItem()
    bot.usingHeldItem = false
  })
  const worked = await usedUp(work, before, item)
  reportChanges(bot)
  if (!worked) throw new Failure('rejected_by_server', `the server did not let me use a bucket at ${spoken(position)}`)
  const becomes = fills ? 'water_bucket' : 'bucket'
  work.confirm('spent', item, 1, { purpose: 'using', at: position })
  work.confirm('gained', becomes, 1, { source: 'filled', at: position })
  if (!fills) work.confirm('placed', 'water', 1, { at: position })
  const evidence = { spent: { [item]: 1 }, picked_up: { [becomes]: 1 } }
  return verified('used', `${fills ? 'filled a bucket' : 'poured water'} at ${spoken(position)}`, evidence)
}

/** The faces of plain blocks that border on a cell; others would soak the water up. @param {Bot} bot @param {Vec3} cell */
function wallsAround(bot, cell) {
  return FACES.flatMap((step, face) => {
    const wall = bot.blockAt(cell.minus(step), false)
    const plain = wall?.boundingBox === 'block' && !('waterlogged' in wall.getProperties())
    return plain ? [{ position: wall.position, face }] : []
  })
}

/** Even grass stops a bucket, and lava would fill it. @param {Bot} bot @param {Vec3} feet @param {Vec3} aim @param {Vec3} target */
function inTheWay(bot, feet, aim, target) {
  const eyes = feet.offset(0, EYE_HEIGHT, 0)
  for (let step = 0; step < STEPS_OF_SIGHT; step++) {
    const point = eyes.plus(aim.minus(eyes).scaled(step / STEPS_OF_SIGHT))
    const block = bot.blockAt(point, false)
    if (!block || block.position.equals(target) || is('air', block.name)) continue
    const isFlowingWater = block.name === 'water' && block.metadata > 0
    if (!isFlowingWater) return block.name
  }
  return undefined
}

handle('BucketWork', run)
