// One block set with the click that Python chose, from where the bot stands.
const { Vec3 } = require('vec3')
const { blockPlaced, roundTrip } = require('../runtime/evidence')
const { is } = require('../runtime/facts')
const { FACES, eyesOf, otherHalfOf } = require('../runtime/geometry')
const { Failure, spoken } = require('../runtime/outcome')
const { editOrDenial, withPermit } = require('../runtime/permits')
const { holdNamed } = require('./gear')
const { sendClick } = require('./right_click')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-block').Block} Block */
/** @typedef {import('../runtime/work').Work} Work */
/** @typedef {[number, number, number]} Triple */
/** @typedef {Op.SetBlockWork['click']} Click */

const DEGREES = 180 / Math.PI
// Paper drops clicks that come much faster than a held button repeats.
const BETWEEN_CLICKS_MS = 150
let lastClick = 0

/**
 * Returns the server's edit. `ready` is awaited between the permit and the click.
 * @param {Work} work @param {string} item @param {Block} before @param {Click} click @param {() => Promise<void>} [ready]
 */
async function setBlock(work, item, before, click, ready) {
  const { bot } = work
  const { position } = before
  const against = new Vec3(...click.against)
  const clicked = click.merge ? position : position.plus(against)
  const face = FACES.findIndex((step) => step.plus(against).norm() === 0)
  const cursor = position.offset(...click.point).minus(clicked)
  await holdNamed(work, item)
  // The key is down before the click, and lowers the eyes.
  bot.setControlState('sneak', Boolean(click.sneak) || is('usable', bot.blockAt(clicked, false)?.name))
  const { yaw, pitch } = gazeFor(eyesOf(bot), position.offset(...click.point), click)
  await bot.look(Math.PI - yaw / DEGREES, -pitch / DEGREES)
  // The server turns a player's head in the tick after it hears of the look.
  const turned = Promise.all([work.ticks(click.yaw || click.pitch ? 2 : 1), pace(work)])
  turned.catch(() => {})
  // Whoever was in the way may have walked on by the time that the refusal shows.
  let wasDoubtful = false
  function send() {
    wasDoubtful = mightNotFit(bot, item, position)
    sendClick(bot, { position: clicked, face }, cursor)
    lastClick = performance.now()
  }
  await withPermit(work, 'place', clicked, send, { ready: () => turned.then(ready) }).finally(() =>
    bot.setControlState('sneak', false),
  )
  bot.swingArm('right')
  const refused = `the server did not let me place ${item} at ${spoken(position)}`
  const answer = () => work.resumable(() => (click.merge ? merged : placed)(work, before, refused))
  const explicable = () => wasDoubtful || mightNotFit(bot, item, position)
  const edit = await editOrDenial(work, 'place', before, answer, explicable, item)
  if (edit.after.replace('wall_', '') !== item) {
    throw new Failure('block_changed', `${edit.after} appeared at ${spoken(position)}, not ${item}`, 'unknown')
  }
  return edit
}

/** In the game's degrees, as near to the point as the wanted facing allows. @param {Vec3} eyes @param {Vec3} point @param {Click} click */
function gazeFor(eyes, point, click) {
  const { x, y, z } = point.minus(eyes)
  let isOnPoint = true
  /** @param {number} angle @param {[number, number] | null} [range] */
  const within = (angle, range) => {
    if (!range) return angle
    const off = ((((angle - range[0]) % 360) + 540) % 360) - 180
    isOnPoint &&= Math.abs(off) <= range[1]
    return range[0] + Math.max(-range[1], Math.min(range[1], off))
  }
  const yaw = within(Math.atan2(-x, z) * DEGREES, click.yaw)
  const pitch = within(-Math.atan2(y, Math.hypot(x, z)) * DEGREES, click.pitch)
  return { yaw, pitch, isOnPoint }
}

/** @param {Work} work */
async function pace(work) {
  const left = lastClick + BETWEEN_CLICKS_MS - performance.now()
  if (left > 0) await work.sleep(left)
}

/**
 * The server shows the other half of a door or a bed only at the end of its tick, and the ledger must hear of both.
 * @param {Work} work @param {Block} before @param {string} refused
 */
async function placed(work, before, refused) {
  const after = await blockPlaced(work, before, refused)
  const otherHalf = otherHalfOf(after)
  if (otherHalf) await work.until(() => work.bot.blockAt(otherHalf)?.type === after.type, 5000)
  return after
}

/** @type {typeof placed} */
async function merged(work, before, refused) {
  await roundTrip(work)
  const after = work.bot.blockAt(before.position)
  if (!after || after.stateId === before.stateId) throw new Failure('rejected_by_server', refused)
  return after
}

/** The block and its other half, as the server has shown them. @param {Bot} bot @param {Vec3} position */
function shown(bot, position) {
  const block = bot.blockAt(position, false)
  const otherHalf = block && otherHalfOf(block)
  return [block, otherHalf && bot.blockAt(otherHalf, false)].flatMap((each) =>
    each ? [{ position: each.position.toArray(), name: each.name, properties: each.getProperties() }] : [],
  )
}

/** @param {Bot} bot @param {string} name */
function shapeOf(bot, name) {
  const { blocks, shapes } = bot.registry.blockCollisionShapes
  return String(shapes[[blocks[name]].flat()[0]])
}

/** Those whose bodies reach into the cell, or come within `slack` of it. @param {Bot} bot @param {Vec3} position @param {number} slack */
function standingIn(bot, position, slack) {
  return Object.values(bot.entities).filter((entity) => {
    const { x, y, z } = entity.position
      .offset(0, entity.height / 2, 0)
      .minus(position.offset(0.5, 0.5, 0.5))
      .abs()
    const reach = 0.499 + (entity === bot.entity ? 0 : slack)
    const isObstacle = !is('no_obstacle', entity.name)
    return isObstacle && Math.max(x, z) < entity.width / 2 + reach && y < entity.height / 2 + reach
  })
}

/**
 * Whether the game's own rules could explain a refusal: someone is in the way, or it is not a plain cube, and so may
 * need a certain footing or more room. What is seen of another may be a step behind.
 * @param {Bot} bot @param {string} item @param {Vec3} position
 */
function mightNotFit(bot, item, position) {
  return shapeOf(bot, item) !== '0,0,0,1,1,1' || standingIn(bot, position, 0.5).length > 0
}

module.exports = { gazeFor, setBlock, shapeOf, shown, standingIn }
