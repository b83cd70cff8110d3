// The last check before a packet leaves. Whatever an action, a reflex or a library sends, no block is dug, placed or
// used without a permit, and nothing but a monster is struck or handled without one.
const { Vec3 } = require('vec3')
const { is, isBystander, isMonster } = require('../runtime/facts')
const { Failure } = require('../runtime/outcome')
const { hasPermit, spendPermit } = require('../runtime/permits')
const { intercept } = require('./outgoing')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-entity').Entity} Entity */
/** @typedef {{x: number, y: number, z: number}} Point */
/** @typedef {{location: Point, status?: number, hand?: number, mouse?: number, target?: number, entityId?: number}} Packet */

const [START_DIGGING, FINISH_DIGGING] = [0, 2]
const ATTACK = 1
const OFF_HAND_SLOT = 45
const CARRIES_WATER = /^(water_)?bucket$/

/** @type {Record<string, (bot: Bot, packet: Packet) => boolean>} */
const MAY_SEND = {
  block_dig: (bot, { status, location }) =>
    (status !== START_DIGGING && status !== FINISH_DIGGING) || spendPermit(bot, 'dig', location),
  block_place: (bot, { location, hand }) => spendPermit(bot, 'place', location) || onlyOpens(bot, location, hand),
  use_item: (bot, { hand }) =>
    !is('leaves_the_hand', inHand(bot, hand)) || (CARRIES_WATER.test(inHand(bot, hand)) && spendPermit(bot, 'bucket')),
  use_entity: (bot, { mouse, target }) => (mouse === ATTACK ? mayAttack : isPermitted)(bot, bot.entities[target ?? -1]),
  attack: (bot, { entityId }) => mayAttack(bot, bot.entities[entityId ?? -1]),
}

/** @param {Bot} bot */
function guardPackets(bot) {
  intercept(bot._client, 'guard', (name, /** @type {Packet} */ packet, next) => {
    if (MAY_SEND[name]?.(bot, packet) !== false) return next(name, packet)
    // A bystander can step in between the choice and the blow, so a withheld blow is no error.
    if (name === 'attack' || packet.mouse === ATTACK) return
    throw new Failure('not_permitted', `I have no permit to send ${name}`, 'refused')
  })
}

/** @param {Bot} bot @param {Entity | undefined} entity */
function mayAttack(bot, entity) {
  return entity !== undefined && (isMonster(entity) || isPermitted(bot, entity)) && !sweepsBystander(bot, entity)
}

/** No permit covers a player. @param {Bot} bot @param {Entity | undefined} entity */
function isPermitted(bot, entity) {
  return entity !== undefined && entity.type !== 'player' && hasPermit(bot, 'animal', entity.position)
}

/**
 * A sword also hits whatever is within a block of its target and three of the bot; half a block more allows for lag.
 * @param {Bot} bot @param {Entity} target
 */
function sweepsBystander(bot, target) {
  if (!inHand(bot).endsWith('_sword')) return false
  return Object.values(bot.entities).some((other) => {
    if (other === bot.entity || other === target || !isBystander(other)) return false
    const apart = other.position.minus(target.position).abs()
    const beside = Math.max(apart.x, apart.z) < 1.5 + (target.width + other.width) / 2
    return beside && apart.y < 2.5 && other.position.distanceTo(bot.entity.position) < 3.5
  })
}

/** A player who sneaks places what is in hand instead. @param {Bot} bot @param {Point} location @param {number} [hand] */
function onlyOpens(bot, { x, y, z }, hand) {
  const bypasses = hand === 1 || (bot.getControlState('sneak') && Boolean(inHand(bot) || inHand(bot, 1)))
  return !bypasses && is('opens_by_hand', bot.blockAt(new Vec3(x, y, z), false)?.name)
}

/** @param {Bot} bot @param {number} [hand] */
function inHand(bot, hand = 0) {
  return (hand === 1 ? bot.inventory.slots[OFF_HAND_SLOT] : bot.heldItem)?.name ?? ''
}

module.exports = { guardPackets, mayAttack, sweepsBystander }
