// A shield that has been up for a quarter of a second stops blows, arrows and blasts from the front.
/** @import { World } from '../../engine/world' */
/** @import { Damage } from '../../engine/types' */
const { Player } = require('../../engine/player')
const { BYPASSES_ARMOUR } = require('./damage-types')
const { startUsing, stopUsing, useOf } = require('./held-use')

const TICKS_TO_RAISE = 5
const TICKS_DISABLED = 100
const BLOCKED = 29
const DISABLED = 30

/** @type {WeakMap<Player, number>} */
const disabledUntil = new WeakMap()

/** @param {Damage} damage @returns {boolean} whether a shield took it */
function blockWithShield({ entity, amount, type, attacker, direct = attacker }) {
  const { world } = entity
  const use = useOf(entity)
  if (!(entity instanceof Player) || use?.item !== 'shield' || world.age - use.since < TICKS_TO_RAISE) return false
  if (!direct || BYPASSES_ARMOUR.has(type)) return false
  const towards = direct.position.minus(entity.position)
  const yaw = (entity.yaw * Math.PI) / 180
  if (towards.z * Math.cos(yaw) - towards.x * Math.sin(yaw) <= 0) return false

  if (amount >= 3) entity.inventory.wear(use.hand, 1 + Math.floor(amount))
  entity.show('entity_status', { entityId: entity.id, entityStatus: BLOCKED })
  if (direct.equipment[0]?.name.endsWith('_axe')) {
    stopUsing(entity)
    disabledUntil.set(entity, world.age + TICKS_DISABLED)
    entity.send('set_cooldown', { cooldownGroup: 'minecraft:shield', cooldownTicks: TICKS_DISABLED })
    entity.show('entity_status', { entityId: entity.id, entityStatus: DISABLED })
  }
  return true
}

/** @param {World} world */
function server(world) {
  world.hooks.useItem.add(({ player, hand, stack }) => {
    if (stack.name !== 'shield') return false
    if (world.age >= (disabledUntil.get(player) ?? 0)) startUsing(player, hand)
    return true
  })
}

module.exports = { blockWithShield, server }
