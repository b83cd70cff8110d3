const { Vec3 } = require('vec3')
const { blockChange } = require('../evidence')
const { carried, nextSequence } = require('../hands')
const { Failure, spoken, verified } = require('../outcome')
const { FACES, approach, loadedBlock } = require('../reach')

const REPLACEABLE = /^(\w*air|water|snow|(short_|tall_)?grass|(large_)?fern|dead_bush|vine|(tall_)?seagrass)$/
// A click on one of these would use it, not place against it.
const USABLE =
  /chest|barrel|furnace|smoker|table|door|gate|_bed$|button|lever|anvil|hopper|shulker_box|_sign$|dispenser|dropper|note_block|repeater|comparator|stonecutter|loom|grindstone|lectern|bell|beacon|brewing_stand|crafter|cake/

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
  const cursor = FACES[support.face].scaled(0.5).offset(0.5, 0.5, 0.5)
  bot._client.write('block_place', {
    hand: 0,
    location: support.position,
    direction: support.face,
    cursorX: cursor.x,
    cursorY: cursor.y,
    cursorZ: cursor.z,
    insideBlock: false,
    worldBorderHit: false,
    sequence: nextSequence(bot),
  })
  bot.swingArm('right')
  const after = await blockChange(work, before, `the server did not let me place ${item} at ${spoken(position)}`)
  if (after.name.replace('wall_', '') !== item) {
    throw new Failure('block_changed', `${after.name} appeared at ${spoken(position)}, not ${item}`, 'unknown')
  }
  const edit = work.edited(before, after)
  return verified('placed', `placed ${item} at ${spoken(position)}`, { ...edit, spent: { [item]: 1 } })
}

/** @param {import('mineflayer').Bot} bot @param {Vec3} position */
function vacancy(bot, position) {
  const block = loadedBlock(bot, position)
  if (!REPLACEABLE.test(block.name)) throw new Failure('occupied', `there is ${block.name} at ${spoken(position)}`)
  return block
}

module.exports = { run }
