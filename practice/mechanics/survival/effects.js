// The status effects that food gives.
/** @import { World } from '../../engine/world' */
const { Player } = require('../../engine/player')
const { registry } = require('../../engine/registry')
const { exhaust, heal } = require('./hunger')

const WITH_PARTICLES_AND_ICON = 0x06

/** @typedef {'Hunger' | 'Poison' | 'Regeneration'} EffectName */
/** @typedef {{name: EffectName, ticks: number, amplifier: number}} Effect */

/** @type {Record<EffectName, (player: Player, effect: Effect) => void>} */
const EACH_TICK = {
  Hunger: (player, { amplifier }) => exhaust(player, 0.005 * (amplifier + 1)),
  Poison(player, { ticks, amplifier }) {
    if (ticks % (25 >> amplifier) || player.health <= 1) return
    player.world.hooks.damage.emit({ entity: player, amount: 1, type: 'magic' })
  },
  Regeneration: (player, { ticks, amplifier }) => ticks % (50 >> amplifier) === 0 && heal(player, 1),
}

/** @param {Player} player @returns {Record<string, Effect>} */
const effectsOf = (player) => player.state('effects', () => ({}))

/** @param {Player} player @param {Effect} effect */
function send(player, { name, ticks, amplifier }) {
  const effectId = registry.effectsByName[name].id
  player.send('entity_effect', {
    entityId: player.id,
    effectId,
    amplifier,
    duration: ticks,
    flags: WITH_PARTICLES_AND_ICON,
  })
}

/** A stronger or longer one takes the place of the old. @param {Player} player @param {Effect} effect */
function addEffect(player, effect) {
  const old = effectsOf(player)[effect.name]
  if (old && (old.amplifier - effect.amplifier || old.ticks - effect.ticks) > 0) return
  effectsOf(player)[effect.name] = { ...effect }
  send(player, effect)
}

/** @param {Player} player @param {string[]} [names] all, unless given */
function endEffects(player, names = Object.keys(effectsOf(player))) {
  for (const name of names.filter((name) => name in effectsOf(player))) {
    delete effectsOf(player)[name]
    player.send('remove_entity_effect', { entityId: player.id, effectId: registry.effectsByName[name].id })
  }
}

/** @param {World} world */
function server({ hooks }) {
  hooks.bodyTick.add(({ entity }) => {
    if (!(entity instanceof Player)) return
    for (const effect of Object.values(effectsOf(entity))) {
      if (entity.alive) EACH_TICK[effect.name](entity, effect)
      if (--effect.ticks <= 0) endEffects(entity, [effect.name])
    }
  })
  hooks.joined.add((player) => {
    for (const effect of Object.values(effectsOf(player))) send(player, effect)
  })
  hooks.died.add(({ entity }) => entity instanceof Player && endEffects(entity))
}

module.exports = { addEffect, endEffects, server }
