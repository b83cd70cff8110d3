// Lava and fire hurt and set alight; burning costs a point a second until it ends or water puts it out.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Touching } from './bodies' */
const { depthIn } = require('./bodies')

const ON_FIRE = 0x01
const TICKS_AFTER_LAVA = 300
const TICKS_AFTER_FIRE = 160
const TICKS_FOR_A_PLAYER_TO_CATCH = 20
/** @type {Record<string, number>} */
const FLAMES = { fire: 1, soul_fire: 2 }

/** For how long each has stood in flames. @type {WeakMap<Entity, number>} */
const singed = new WeakMap()

/** @param {Entity} entity */
const isBurning = (entity) => entity.data.fireTicks > 0

/** @param {Entity} entity @param {number} ticks */
function burnFor(entity, ticks) {
  entity.data.fireTicks = ticks
  entity.setFlag(ON_FIRE, ticks > 0)
}

/** @param {Entity} entity @param {number} ticks */
function ignite(entity, ticks) {
  burnFor(entity, Math.max(entity.data.fireTicks ?? 0, ticks))
}

/** @param {{entity: Entity, touching: Touching}} body */
function burn({ entity, touching }) {
  const { damage } = entity.world.hooks
  const flame = touching.find(({ state }) => FLAMES[state.name])?.state.name
  if (flame) {
    const ticks = (singed.get(entity) ?? 0) + 1
    singed.set(entity, ticks)
    if (entity.kind !== 'player' || ticks >= TICKS_FOR_A_PLAYER_TO_CATCH) ignite(entity, TICKS_AFTER_FIRE)
    damage.emit({ entity, amount: FLAMES[flame], type: 'in_fire' })
  } else singed.delete(entity)

  if (depthIn(entity, touching, 'lava')) {
    ignite(entity, TICKS_AFTER_LAVA)
    damage.emit({ entity, amount: 4, type: 'lava' })
  } else if (isBurning(entity)) {
    const doused = depthIn(entity, touching, 'water') || touching.some(({ state }) => state.name === 'powder_snow')
    if (!doused && entity.data.fireTicks % 20 === 0) damage.emit({ entity, amount: 1, type: 'on_fire' })
    burnFor(entity, doused ? 0 : entity.data.fireTicks - 1)
  }
}

/** @param {World} world */
function server({ hooks }) {
  hooks.bodyTick.add(burn)
  hooks.respawned.add((player) => burnFor(player, 0))
}

module.exports = { ignite, isBurning, server }
