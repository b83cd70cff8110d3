// A player's blow: the weapon's damage, weakened by haste, with critical hits, sprint knockback and a sword's sweep.
// Differs from the game: a mace does not smash.
/** @import { Entity } from '../../engine/entity' */
/** @import { Player } from '../../engine/player' */
/** @import { World } from '../../engine/world' */
const { levelOf } = require('../../engine/enchantments')
const { grown } = require('../../engine/physics')
const { hurt } = require('./damage')
const { fallDistance } = require('./falling')
const { exhaust } = require('./hunger')
const { knockBack } = require('./knockback')

const CRITICAL_HIT = 4
const TIERS = ['wooden', 'golden', 'stone', 'iron', 'diamond', 'netherite']
/** By tier; `speed` is in full blows a second. @type {Record<string, {damage: number[], speed: number[] | number}>} */
const TOOLS = {
  sword: { damage: [4, 4, 5, 6, 7, 8], speed: 1.6 },
  axe: { damage: [7, 7, 9, 9, 9, 10], speed: [0.8, 1, 0.8, 0.9, 1, 1] },
  pickaxe: { damage: [2, 2, 3, 4, 5, 6], speed: 1.2 },
  shovel: { damage: [2.5, 2.5, 3.5, 4.5, 5.5, 6.5], speed: 1 },
  hoe: { damage: [1, 1, 1, 1, 1, 1], speed: [1, 1, 2, 3, 4, 4] },
}

/** @param {string} [item] */
function weaponOf(item = '') {
  if (item === 'trident') return { damage: 9, speed: 1.1, wear: 1 }
  if (item === 'mace') return { damage: 6, speed: 0.6, wear: 1 }
  const [material, kind] = item.split('_')
  const tier = TIERS.indexOf(material)
  if (tier < 0 || !TOOLS[kind]) return { damage: 1, speed: 4, wear: 0 }
  const { damage, speed } = TOOLS[kind]
  return { damage: damage[tier], speed: Array.isArray(speed) ? speed[tier] : speed, wear: kind === 'sword' ? 1 : 2 }
}

/** Since when each has been winding up, and with what. @type {WeakMap<Player, {since: number, item?: string}>} */
const windUps = new WeakMap()

/** @param {Player} player */
function restartWindUp(player) {
  windUps.set(player, { since: player.world.age, item: player.inventory.held()?.name })
}

/** Taking up another kind of item starts it again. @param {Player} player */
function ticksWoundUp(player) {
  const windUp = windUps.get(player)
  if (windUp && windUp.item === player.inventory.held()?.name) return player.world.age - windUp.since
  restartWindUp(player)
  return 0
}

/** @param {Player} player @param {Entity} target */
function sweepAround(player, target) {
  for (const entity of player.world.entities.within(grown(target.box, 1, 0.25, 1))) {
    if (entity === player || entity === target || entity.position.distanceTo(player.position) >= 3) continue
    hurt({ entity, amount: 1, type: 'player_attack', attacker: player })
  }
}

/** @param {{player: Player, target: Entity}} attack */
function strike({ player, target }) {
  const item = player.inventory.held()?.name
  const { damage, speed, wear } = weaponOf(item)
  const charge = Math.min(((ticksWoundUp(player) + 0.5) * speed) / 20, 1)
  restartWindUp(player)
  const strong = charge > 0.9
  const critical = strong && !player.sprinting && !player.onGround && fallDistance(player) > 0
  const sharpness = levelOf(player.inventory.held(), 'sharpness')
  const edge = sharpness ? (0.5 + sharpness / 2) * charge : 0
  const amount = damage * (0.2 + 0.8 * charge ** 2) * (critical ? 1.5 : 1) + edge
  if (!hurt({ entity: target, amount, type: 'player_attack', attacker: player })) return

  if (critical) player.show('animation', { entityId: target.id, animation: CRITICAL_HIT })
  else if (strong && player.sprinting) {
    knockBack(target, player.gaze, 0.5)
    player.sprinting = false
    player.setFlag(0x08, false)
  } else if (strong && player.onGround && item?.endsWith('_sword')) sweepAround(player, target)
  player.inventory.wear('main', wear)
  exhaust(player, 0.1)
}

/** @param {World} world */
exports.server = (world) => {
  world.hooks.attack.add(strike)
  // A swing at nothing spends the wind-up too.
  world.onPacket('arm_animation', restartWindUp)
  world.hooks.tick.add(() => {
    for (const player of world.players.values()) ticksWoundUp(player)
  })
}
