// What farm animals share: bolting when hurt, following food, breeding and growing up.
// In `data`, `growsIn`, `inLoveFor` and `breedsIn` count ticks down; a scene may set them, `baby: true` or a `name`.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Player } from '../../engine/player' */
/** @import { Hand } from '../../engine/types' */
/** @import { Mob, Species } from './mob' */
const { toNbt } = require('../../engine/text')
const { isLiving } = require('../survival/bodies')
const { defineMob } = require('./mob')

const CHILDHOOD = 24000
const TICKS_IN_LOVE = 600
const TICKS_BETWEEN_LITTERS = 6000
const TICKS_OF_COURTSHIP = 60
const TEMPTED_WITHIN = 10
const SAME_KIND_WITHIN = 8
const HEARTS = 18

/** @typedef {object} Animal
 * @property {string[]} food
 * @property {number} panicPace
 * @property {number} temptedPace
 * @property {(mob: Mob) => void} [live] its own kind's business, on each tick
 * @property {(parent: Entity) => object} [inherited] the data that a baby takes from a parent */

/** @param {Entity} entity */
const isBaby = (entity) => entity.data.growsIn > 0

/** @param {Entity} entity */
function showAge(entity) {
  const scale = isBaby(entity) ? 0.5 : 1
  entity.width = (entity.type.width ?? 0) * scale
  entity.height = (entity.type.height ?? 0) * scale
  entity.setMetadata('baby', 'boolean', isBaby(entity))
}

/** @param {Entity} entity @param {number} ticks */
function grow(entity, ticks) {
  if (!isBaby(entity)) return
  entity.data.growsIn = Math.max(entity.data.growsIn - ticks, 0)
  if (!isBaby(entity)) showAge(entity)
}

/** @param {Entity} entity */
const showHearts = (entity) => entity.show('entity_status', { entityId: entity.id, entityStatus: HEARTS })

/** @param {Entity} animal @param {Player} player @param {Hand} hand */
function feed(animal, player, hand) {
  const { data } = animal
  if (isBaby(animal)) grow(animal, Math.floor(data.growsIn / 200) * 20)
  else if (data.inLoveFor > 0 || data.breedsIn > 0) return
  else {
    data.inLoveFor = TICKS_IN_LOVE
    showHearts(animal)
  }
  player.inventory.consume(hand)
}

/** @param {Mob} mob @param {(other: Entity) => boolean} suits */
function nearestOfKind(mob, suits) {
  const { entity, world } = mob
  return world.entities
    .near(entity.position, SAME_KIND_WITHIN)
    .filter((other) => other !== entity && other.kind === entity.kind && isLiving(other) && suits(other))
    .sort((a, b) => mob.distanceTo(a) - mob.distanceTo(b))
    .at(0)
}

/** A mate before food, and food before a parent. @param {Mob} mob @param {Animal} animal */
function chooseTarget(mob, { food }) {
  const { entity } = mob
  const mate = entity.data.inLoveFor > 0 && nearestOfKind(mob, (other) => other.data.inLoveFor > 0)
  /** @param {Player} player */
  const tempts = ({ inventory }) =>
    [inventory.held('main'), inventory.held('off')].some((stack) => stack && food.includes(stack.name))
  const feeder = mate || mob.nearestPlayer(TEMPTED_WITHIN, tempts)
  return feeder ?? (isBaby(entity) ? nearestOfKind(mob, (other) => !isBaby(other)) : undefined)
}

/** @param {Mob} mob @param {Entity} mate @param {Animal} animal */
function court(mob, mate, animal) {
  const { entity, world } = mob
  mob.approach(mate, 1.5)
  if (++mob.actionTicks < TICKS_OF_COURTSHIP || mob.distanceTo(mate) >= 3) return
  for (const { data } of [entity, mate]) Object.assign(data, { inLoveFor: 0, breedsIn: TICKS_BETWEEN_LITTERS })
  showHearts(entity)
  const inherited = animal.inherited?.(world.random() < 0.5 ? entity : mate)
  world.entities.spawn(entity.kind, entity.position.clone(), { ...inherited, baby: true })
}

/** @param {Mob} mob @param {Animal} animal */
function think(mob, animal) {
  const { entity } = mob
  const { data } = entity
  grow(entity, 1)
  if (data.breedsIn > 0) data.breedsIn--
  if (data.inLoveFor > 0) data.inLoveFor = mob.hurtAt >= entity.age - 1 ? 0 : data.inLoveFor - 1
  animal.live?.(mob)
  if (mob.recentlyHurt) {
    if (mob.isScanTick && (!mob.path.length || mob.pace !== animal.panicPace)) mob.roam(5, animal.panicPace)
    return
  }
  if (mob.isScanTick) {
    const chosen = chooseTarget(mob, animal)
    if (chosen !== mob.target) Object.assign(mob, { target: chosen, actionTicks: 0, path: [] })
  }
  const { target } = mob
  if (!target) mob.idle()
  else if (target.kind === 'player') mob.approach(target, 2.5, animal.temptedPace)
  else if (data.inLoveFor > 0 && target.data.inLoveFor > 0) court(mob, target, animal)
  else mob.approach(target, 3, 1.1)
}

/** @param {World} world @param {string} kind @param {Animal & Omit<Species, 'think'>} animal */
function defineAnimal(world, kind, animal) {
  defineMob(world, kind, {
    ...animal,
    saved: true,
    think: (mob) => think(mob, animal),
    loot: (mob) => (isBaby(mob.entity) ? [] : animal.loot(mob)),
    added(entity) {
      if (entity.data.baby) entity.data.growsIn ??= CHILDHOOD
      delete entity.data.baby
      if (entity.data.name) entity.setMetadata('custom_name', 'optional_component', toNbt({ text: entity.data.name }))
      showAge(entity)
      animal.added?.(entity)
    },
  })
  world.hooks.useEntity.add(({ player, hand, stack, target }) => {
    if (target.kind !== kind || !isLiving(target) || !stack || !animal.food.includes(stack.name)) return false
    feed(target, player, hand)
    return true
  })
}

module.exports = { defineAnimal, grow, isBaby }
