// Effort tires, tiredness costs saturation and then food, a full stomach heals, and an empty one starves.
/** @import { World } from '../../engine/world' */
const { Player } = require('../../engine/player')
const { depthIn, isExempt, touchedBy } = require('./bodies')
const { damageType } = require('./damage-types')

const FULL = 20
const EXHAUSTION_A_POINT = 4
const STARVES_DOWN_TO = { peaceful: 10, easy: 10, normal: 1, hard: 0 }

/** @param {Player} player */
const hungerOf = (player) => player.state('hunger', () => ({ exhaustion: 0, timer: 0 }))

/** @param {Player} player @param {number} amount */
function exhaust(player, amount) {
  const hunger = hungerOf(player)
  if (!isExempt(player)) hunger.exhaustion = Math.min(hunger.exhaustion + amount, 40)
}

/** @param {Player} player @param {number} amount */
function heal(player, amount) {
  player.health = Math.min(Math.fround(player.health + amount), FULL)
}

/** @param {Player} player */
function regenerateOnPeaceful(player) {
  const { age } = player.world
  if (age % 10 === 0) player.food = Math.min(player.food + 1, FULL)
  if (age % 20) return
  heal(player, 1)
  player.saturation = Math.min(player.saturation + 1, FULL)
}

/** @param {Player} player */
function digest(player) {
  const { rules, hooks } = player.world
  const hunger = hungerOf(player)
  if (rules.difficulty === 'peaceful') regenerateOnPeaceful(player)
  if (hunger.exhaustion > EXHAUSTION_A_POINT) {
    hunger.exhaustion -= EXHAUSTION_A_POINT
    if (player.saturation > 0) player.saturation = Math.max(player.saturation - 1, 0)
    else if (rules.difficulty !== 'peaceful') player.food = Math.max(player.food - 1, 0)
  }

  const healing = player.health < FULL && player.food >= 18
  const sated = player.food === FULL && player.saturation > 0
  hunger.timer = healing || player.food === 0 ? hunger.timer + 1 : 0
  if (hunger.timer < (sated ? 10 : 80)) return
  hunger.timer = 0
  if (healing) {
    const cost = sated ? Math.min(player.saturation, 6) : 6
    heal(player, cost / 6)
    exhaust(player, cost)
  } else if (player.health > STARVES_DOWN_TO[rules.difficulty]) {
    hooks.damage.emit({ entity: player, amount: 1, type: 'starve' })
  }
}

/** @param {World} world */
function server({ hooks }) {
  hooks.bodyTick.add(({ entity }) => entity instanceof Player && digest(entity))
  hooks.moved.add(({ player, from, wasOnGround }) => {
    const { position, onGround, sprinting } = player
    if (wasOnGround && !onGround && position.y > from.y) exhaust(player, sprinting ? 0.2 : 0.05)
    if (depthIn(player, touchedBy(player), 'water')) exhaust(player, 0.01 * position.distanceTo(from))
    else if (onGround && sprinting) exhaust(player, 0.1 * position.xzDistanceTo(from))
  })
  hooks.dug.add(({ player }) => exhaust(player, 0.005))
  hooks.hurt.add(({ entity, type }) => entity instanceof Player && exhaust(entity, damageType(type).exhaustion))
  hooks.respawned.add((player) => Object.assign(hungerOf(player), { exhaustion: 0, timer: 0 }))
}

module.exports = { exhaust, heal, server }
