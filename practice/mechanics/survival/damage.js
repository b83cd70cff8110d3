// Applies damage in the game's order: difficulty, shield, the half second of immunity, armour, health, knockback.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Damage } from '../../engine/types' */
const { Player } = require('../../engine/player')
const { isLoading } = require('../client-ticks')
const { afterArmour } = require('./armour')
const { isLiving, isExempt } = require('./bodies')
const { BYPASSES_ARMOUR, damageType } = require('./damage-types')
const { knockBack, sendVelocity } = require('./knockback')
const { blockWithShield } = require('./shields')

const IMMUNE_TICKS = 10
const TICKS_ATTACKER_COUNTS = 100

/** The last blow that began a spell of immunity. @type {WeakMap<Entity, {at: number, amount: number}>} */
const lastBlows = new WeakMap()
/** @type {WeakMap<Entity, {at: number, attacker: Entity}>} */
const lastAttacks = new WeakMap()

/** Who attacked it in the last five seconds. @param {Entity} entity */
function recentAttacker(entity) {
  const last = lastAttacks.get(entity)
  return last && entity.world.age - last.at <= TICKS_ATTACKER_COUNTS ? last.attacker : undefined
}

/** @param {Damage} damage */
function atDifficulty({ entity, amount, type, attacker }) {
  const scales = damageType(type).scaling === 'always' || (attacker && !(attacker instanceof Player))
  if (!scales || !(entity instanceof Player)) return amount
  const amounts = { peaceful: 0, easy: Math.min(amount / 2 + 1, amount), normal: amount, hard: amount * 1.5 }
  return amounts[entity.world.rules.difficulty]
}

/** @param {Damage} damage */
function showBlow({ entity, type, attacker, direct = attacker }) {
  entity.show('damage_event', {
    entityId: entity.id,
    sourceTypeId: damageType(type).id,
    sourceCauseId: attacker ? attacker.id + 1 : 0,
    sourceDirectId: direct ? direct.id + 1 : 0,
  })
  if (direct && !type.endsWith('explosion')) {
    const away = direct === attacker ? entity.position.minus(direct.position) : direct.velocity
    knockBack(entity, away, 0.4)
    const yaw = (Math.atan2(-away.z, -away.x) * 180) / Math.PI - entity.yaw
    if (entity instanceof Player) entity.send('hurt_animation', { entityId: entity.id, yaw })
  } else if (type !== 'drown') sendVelocity(entity)
}

/** @param {Damage} damage @returns {boolean} whether the blow landed */
function hurt(damage) {
  const { entity, type, attacker } = damage
  const { world } = entity
  if (!isLiving(entity) || isLoading(entity)) return false
  if (isExempt(entity) && !(attacker instanceof Player)) return false
  const full = atDifficulty(damage)
  if (full <= 0 || blockWithShield({ ...damage, amount: full })) return false

  // While it is immune, only what exceeds the last blow counts.
  const last = lastBlows.get(entity)
  const immune = last && world.age - last.at < IMMUNE_TICKS
  const excess = immune ? full - last.amount : full
  if (excess <= 0) return false
  lastBlows.set(entity, { at: immune ? last.at : world.age, amount: full })
  if (attacker) lastAttacks.set(entity, { at: world.age, attacker })

  const amount = BYPASSES_ARMOUR.has(type) ? excess : afterArmour(entity, excess)
  entity.health = Math.max(Math.fround(entity.health - amount), 0)
  entity.setMetadata('health', 'float', entity.health)
  if (!immune) showBlow(damage)
  world.hooks.hurt.emit({ ...damage, amount })
  if (entity.health === 0) world.hooks.died.emit({ ...damage, amount })
  return true
}

/** @param {World} world */
function server(world) {
  world.hooks.damage.add(hurt)
  world.hooks.respawned.add((player) => lastAttacks.delete(player))
}

module.exports = { hurt, recentAttacker, server }
