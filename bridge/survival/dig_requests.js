// A reflex cannot break a block. It names one, and Python's gate decides on `dig_out`.
const { eyesOf } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {{wanted?: Vec3, isAnswered: boolean, refused: {cell: Vec3, until: number}[]}} Asking */

const REFUSAL_HOLDS_MS = 60_000
/** After so many, the rest of the place will be no different. */
const MOST_REFUSALS = 12
/** Python gives `dig_out` as long. */
const LONGEST_DIG_MS = 60_000
const REACH = 4

/** @type {WeakMap<Bot, Asking>} */
const askings = new WeakMap()

/** @param {Bot} bot */
function askingOf(bot) {
  const asking = askings.get(bot) ?? { isAnswered: false, refused: [] }
  askings.set(bot, asking)
  const isNear = (/** @type {Vec3} */ cell) => cell.distanceTo(bot.entity.position) < 4 * REACH
  asking.refused = asking.refused.filter(({ cell, until }) => until > performance.now() && isNear(cell))
  return asking
}

/** The whole blocks at its eyes and at its feet, in that order. @param {Bot} bot */
function blocksAround(bot) {
  // The server moves a sleeper into its bed, and out of it, in another packet than the one that changes its pose.
  const isOnBed = bot.blockAt(bot.entity.position, false)?.name.endsWith('_bed')
  if (bot.entity.vehicle || bot.isSleeping || isOnBed) return []
  return [eyesOf(bot), bot.entity.position.offset(0, 0.5, 0)].flatMap((point) => {
    const solid = bot.registry.blocksByStateId[bot.world.getBlockStateId(point.floored())]?.boundingBox === 'block'
    const block = solid ? bot.blockAt(point, false) : null
    return block?.shapes.some((shape) => shape.join() === '0,0,0,1,1,1') ? [block] : []
  })
}

/** @param {Bot} bot */
const blockAround = (bot) => blocksAround(bot).at(0)

/** @param {Bot} bot @param {Vec3} cell */
function mayAskFor(bot, cell) {
  const { refused } = askingOf(bot)
  return refused.length < MOST_REFUSALS && !refused.some((each) => each.cell.equals(cell))
}

/** Says whether the block was dug. @param {import('../runtime/work').Work} work @param {Vec3} cell */
async function askToDig(work, cell) {
  const { bot } = work
  const asking = askingOf(bot)
  asking.wanted = cell
  asking.isAnswered = false
  let isDug = false
  // More sand may take its place within a tick.
  /** @param {import('prismarine-block').Block | null} before @param {import('prismarine-block').Block} after */
  const onChange = (before, after) => {
    isDug ||= after.position.equals(cell) && before?.type !== after.type
  }
  bot.on('blockUpdate', onChange)
  try {
    work.emit('buried')
    await work.until(() => asking.isAnswered, LONGEST_DIG_MS)
  } finally {
    bot.off('blockUpdate', onChange)
    asking.wanted = undefined
  }
  if (!isDug) asking.refused.push({ cell, until: performance.now() + REFUSAL_HOLDS_MS })
  return isDug
}

/** Python's word that `dig_out` has ended, however it did. @param {Bot} bot */
function answerDigging(bot) {
  askingOf(bot).isAnswered = true
}

/**
 * What `dig_out` is to dig: what a reflex waits for, or else what the operator may have been asked about.
 * Only a reflex's first choice is worth the operator's time. @param {Bot} bot
 */
function blockToDig(bot) {
  const { wanted, refused } = askingOf(bot)
  const asked = refused.find(({ cell }) => cell.offset(0.5, 0.5, 0.5).distanceTo(eyesOf(bot)) <= REACH)?.cell
  const at = wanted ?? blockAround(bot)?.position ?? asked
  return at && { at: at.toArray(), is_first_choice: !wanted || !refused.length }
}

handle('StuckInQuery', blockToDig)
handle('DigOutEndedCommand', answerDigging)

module.exports = { askToDig, blockAround, mayAskFor }
