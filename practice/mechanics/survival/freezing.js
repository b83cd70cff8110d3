// Seven seconds in powder snow freeze anyone who wears no leather.
// Differs from the game: freezing does not slow.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */

const FROZEN = 140

/** @param {Entity} entity @param {number} ticks */
function setFrozen(entity, ticks) {
  if (ticks === (entity.data.frozenTicks ?? 0)) return
  entity.data.frozenTicks = ticks
  entity.setMetadata('ticks_frozen', 'int', ticks)
}

/** @param {World} world */
exports.server = (world) => {
  world.hooks.bodyTick.add(({ entity, touching }) => {
    const before = entity.data.frozenTicks ?? 0
    const chilled =
      touching.some(({ state }) => state.name === 'powder_snow') &&
      !entity.equipment.slice(2).some((stack) => stack?.name.startsWith('leather_'))
    setFrozen(entity, chilled ? Math.min(before + 1, FROZEN) : Math.max(before - 2, 0))
    if (entity.data.frozenTicks === FROZEN && world.age % 40 === 0) {
      world.hooks.damage.emit({ entity, amount: 1, type: 'freeze' })
    }
  })
  world.hooks.respawned.add((player) => setFrozen(player, 0))
}
