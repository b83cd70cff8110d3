// A player's death: the message, the death screen and the scattered items.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Damage, Text } from '../../engine/types' */
const { Vec3 } = require('vec3')
const { Player } = require('../../engine/player')
const { registry } = require('../../engine/registry')
const { toNbt } = require('../../engine/text')
const { recentAttacker } = require('./damage')
const { damageType } = require('./damage-types')

const DIED = 3
// The damage of a fall of five blocks, beyond which it is "from a high place".
const LOW_FALL = 2

/** @param {Entity} entity @returns {Text} */
const nameOf = (entity) => (entity instanceof Player ? entity.name : { translate: `entity.minecraft.${entity.kind}` })

/** @param {Damage} damage @returns {Text} */
function deathMessage({ entity, amount, type, attacker }) {
  const key = `death.attack.${damageType(type).message_id}`
  if (attacker) return { translate: key, with: [nameOf(entity), nameOf(attacker)] }
  if (type === 'fall' && amount > LOW_FALL) return { translate: 'death.fell.accident.generic', with: [nameOf(entity)] }
  const pursuer = recentAttacker(entity)
  return pursuer && registry.language[`${key}.player`]
    ? { translate: `${key}.player`, with: [nameOf(entity), nameOf(pursuer)] }
    : { translate: key, with: [nameOf(entity)] }
}

/** @param {Player} player */
function scatterItems(player) {
  const { world, inventory } = player
  for (const stack of inventory.slots.slice(1)) {
    if (!stack) continue
    const [speed, turn] = [world.random() * 0.5, world.random() * 2 * Math.PI]
    const velocity = new Vec3(-Math.sin(turn) * speed, 0.2, Math.cos(turn) * speed)
    world.dropItem(player.eyes.offset(0, -0.3, 0), stack, { velocity, pickupDelay: 40 })
  }
  inventory.slots.fill(null)
}

/** @param {World} world */
exports.server = (world) => {
  world.hooks.died.add((damage) => {
    const { entity } = damage
    entity.show('entity_status', { entityId: entity.id, entityStatus: DIED })
    if (!(entity instanceof Player)) return
    const message = deathMessage(damage)
    entity.send('death_combat_event', { playerId: entity.id, message: toNbt(message) })
    world.announce(message)
    entity.data.lastDeath = entity.position.floored().toArray()
    entity.closeAllWindows()
    if (!world.rules.keepInventory) scatterItems(entity)
  })
}
