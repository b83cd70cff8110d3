// Eating and drinking take time, and count only if the button is held to the end.
// Differs from the game: golden apples give no absorption, and chorus fruit does not teleport.
/** @import { Player } from '../../engine/player' */
/** @import { World } from '../../engine/world' */
/** @import { Hand } from '../../engine/types' */
/** @import { Effect } from './effects' */
const { registry } = require('../../engine/registry')
const { stackOf } = require('../../engine/stacks')
const { addEffect, endEffects } = require('./effects')
const { startUsing } = require('./held-use')

const FINISHED_USING = 9
const USUAL_TICKS = 32

/** @typedef {{ticks?: number, whenFull?: boolean, leaves?: string, chance?: number, effects?: Effect[]}} Oddity */
/** @type {Record<string, Oddity>} */
const SPECIAL_FOODS = {
  dried_kelp: { ticks: 16 },
  honey_bottle: { ticks: 40, whenFull: true, leaves: 'glass_bottle' },
  milk_bucket: { whenFull: true, leaves: 'bucket' },
  mushroom_stew: { leaves: 'bowl' },
  rabbit_stew: { leaves: 'bowl' },
  beetroot_soup: { leaves: 'bowl' },
  suspicious_stew: { whenFull: true, leaves: 'bowl' },
  chorus_fruit: { whenFull: true },
  golden_apple: { whenFull: true, effects: [{ name: 'Regeneration', ticks: 100, amplifier: 1 }] },
  enchanted_golden_apple: { whenFull: true, effects: [{ name: 'Regeneration', ticks: 400, amplifier: 1 }] },
  rotten_flesh: { chance: 0.8, effects: [{ name: 'Hunger', ticks: 600, amplifier: 0 }] },
  chicken: { chance: 0.3, effects: [{ name: 'Hunger', ticks: 600, amplifier: 0 }] },
  spider_eye: { effects: [{ name: 'Poison', ticks: 100, amplifier: 0 }] },
  poisonous_potato: { chance: 0.6, effects: [{ name: 'Poison', ticks: 100, amplifier: 0 }] },
  pufferfish: {
    effects: [
      { name: 'Poison', ticks: 1200, amplifier: 1 },
      { name: 'Hunger', ticks: 300, amplifier: 2 },
    ],
  },
}

/** @param {Player} player @param {Hand} hand @param {string} name */
function swallow(player, hand, name) {
  const { foodPoints = 0, saturation = 0 } = registry.foodsByName[name] ?? {}
  const { leaves, chance = 1, effects = [] } = SPECIAL_FOODS[name] ?? {}
  player.send('entity_status', { entityId: player.id, entityStatus: FINISHED_USING })
  player.food = Math.min(player.food + foodPoints, 20)
  player.saturation = Math.min(player.saturation + saturation, player.food)
  if (player.world.random() < chance) for (const effect of effects) addEffect(player, effect)
  if (name === 'milk_bucket') endEffects(player)
  if (name === 'honey_bottle') endEffects(player, ['Poison'])
  if (leaves) player.inventory.exchange(hand, stackOf(leaves))
  else player.inventory.consume(hand)
}

/** @param {World} world */
exports.server = (world) => {
  world.hooks.useItem.add(({ player, hand, stack: { name } }) => {
    if (!registry.foodsByName[name] && !SPECIAL_FOODS[name]) return false
    const { ticks = USUAL_TICKS, whenFull } = SPECIAL_FOODS[name] ?? {}
    if (whenFull || player.food < 20) startUsing(player, hand, ticks, () => swallow(player, hand, name))
    return true
  })
}
