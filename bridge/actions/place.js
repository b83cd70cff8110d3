const { Vec3 } = require('vec3')
const { clickOn } = require('../clicking')
const { editOrDenial } = require('../denials')
const { blockChange } = require('../evidence')
const { carried } = require('../hands')
const { Failure, spoken, verified } = require('../outcome')
const { FACES, approach, loadedBlock } = require('../reach')

const FACE_NAMES = ['down', 'up', 'north', 'south', 'west', 'east']
const REPLACEABLE = /^(\w*air|water|snow|(short_|tall_)?grass|(large_)?fern|dead_bush|vine|(tall_)?seagrass)$/
// A click on one of these would use it, not place against it.
const USABLE =
  /chest|barrel|furnace|smoker|table|door|gate|_bed$|button|lever|anvil|hopper|shulker_box|_sign$|dispenser|dropper|note_block|repeater|comparator|stonecutter|loom|grindstone|lectern|bell|beacon|brewing_stand|crafter|cake|composter|cauldron|jukebox|bookshelf|_shelf|pot$|potted|daylight|anchor|dragon_egg|vault|campfire/

/** @param {import('../worker').Work} work @param {{item: string, x: number, y: number, z: number}} request */
async function run(work, { item, x, y, z }) {
  const { bot } = work
  const position = new Vec3(x, y, z)
  carried(bot, item)
  vacancy(bot, position)
  const supports = FACES.flatMap((step, face) => {
    const support = bot.blockAt(position.minus(step))
    return support?.boundingBox === 'block' && !USABLE.test(support.name) ? [{ position: support.position, face }] : []
  })
  if (!supports.length) throw new Failure('no_support', `there is nothing at ${spoken(position)} to place against`)
  const support = await approach(work, position, supports)
  await work.wait(bot.equip(carried(bot, item), 'hand'))

  const before = vacancy(bot, position)
  await clickOn(work, support)
  const refused = `the server did not let me place ${item} at ${spoken(position)}`
  const answer = () => work.resumable(() => placed(work, before, refused))
  const edit = await editOrDenial(work, 'place', before, answer, () => mightNotFit(bot, item, position))
  if (edit.after.replace('wall_', '') !== item) {
    throw new Failure('block_changed', `${edit.after} appeared at ${spoken(position)}, not ${item}`, 'unknown')
  }
  return verified('placed', `placed ${item} at ${spoken(position)}`, { ...edit, spent: { [item]: 1 } })
}

/** @param {import('mineflayer').Bot} bot @param {Vec3} position */
function vacancy(bot, position) {
  const block = loadedBlock(bot, position)
  if (!REPLACEABLE.test(block.name)) throw new Failure('occupied', `there is ${block.name} at ${spoken(position)}`)
  return block
}

/**
 * The server shows the other half of a door or a bed only at the end of its tick, and the ledger must hear of both.
 * @param {import('../worker').Work} work @param {import('prismarine-block').Block} before @param {string} refused
 */
async function placed(work, before, refused) {
  const after = await blockChange(work, before, refused)
  const { half, part, facing } = after.getProperties()
  const towardsOtherHalf = half === 'lower' ? 'up' : part === 'foot' ? String(facing) : undefined
  if (towardsOtherHalf) {
    const otherHalf = after.position.plus(FACES[FACE_NAMES.indexOf(towardsOtherHalf)])
    await work.until(() => work.bot.blockAt(otherHalf)?.type === after.type, 5000)
  }
  return after
}

/**
 * Whether the game's own rules could explain a refusal: someone is in the way, or it is not a plain cube, and so may
 * need a certain footing or more room.
 * @param {import('mineflayer').Bot} bot @param {string} item @param {Vec3} position
 */
function mightNotFit(bot, item, position) {
  const { blocks, shapes } = bot.registry.blockCollisionShapes
  const isCube = String(shapes[[blocks[item]].flat()[0]]) === '0,0,0,1,1,1'
  const inTheWay = Object.values(bot.entities).some((entity) => {
    const { x, y, z } = entity.position
      .offset(0, entity.height / 2, 0)
      .minus(position.offset(0.5, 0.5, 0.5))
      .abs()
    // What is seen of another may be a step behind.
    const slack = entity === bot.entity ? 0.5 : 1
    return entity.name !== 'item' && Math.max(x, z) < entity.width / 2 + slack && y < entity.height / 2 + slack
  })
  return !isCube || inTheWay
}

module.exports = { run }
