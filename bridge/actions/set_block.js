const { Vec3 } = require('vec3')
const { setBlock, shapeOf, shown, standingIn } = require('../hands/placement')
const { loadedBlock } = require('../hands/reach')
const { eyesOf } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')

const REACH = 5

/**
 * Places a block from where the bot stands.
 * @param {import('../runtime/work').Work} work
 * @param {Op.SetBlockWork} request
 */
async function run(work, { item, position, click }) {
  const { bot } = work
  const at = new Vec3(...position)
  if (eyesOf(bot).distanceTo(at.offset(...click.point)) > REACH) {
    throw new Failure('out_of_range', `${spoken(at)} is out of my reach`)
  }
  const [inTheWay] = shapeOf(bot, item) ? standingIn(bot, at, 0) : []
  if (inTheWay === bot.entity) throw new Failure('in_my_own_way', 'I was standing in the way')
  if (inTheWay) throw new Failure('someone_in_the_way', `a ${inTheWay.name} was standing there`)
  await setBlock(work, item, loadedBlock(bot, at), click)
  return verified('placed', `placed ${item} at ${spoken(at)}`, { blocks: shown(bot, at) })
}

handle('SetBlockWork', run)
