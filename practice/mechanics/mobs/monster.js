// What monsters share: finding and losing prey, burning at dawn, and despawning.
// A scene may spawn one with `persistent: true`, which distance does not remove.
// Differs from the game: they are not saved, and go with their chunk. They neither seek shade nor fight each other.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Mob, Species } from './mob' */
const { skyDarkness, skyFloor } = require('../../engine/light')
const { Player } = require('../../engine/player')
const { depthIn, isLiving, isExempt } = require('../survival/bodies')
const { ignite } = require('../survival/burning')
const { defineMob, mobOf } = require('./mob')
const { sees } = require('./sight')

const TICKS_REMEMBERED = 60
const TICKS_ANGRY = 300
const TICKS_ALIGHT = 160
const DUSK = 4
const KEPT_WITHIN = 32
const GONE_BEYOND = 128
const TICKS_BEFORE_DESPAWNING = 600
const AGGRESSIVE = 0x04

/** @typedef {object} Monster
 * @property {number} range within which it notices and follows a player
 * @property {boolean} [undead]
 * @property {(mob: Mob, prey: Entity | undefined) => void} hunt */

/** @param {Entity} entity */
const isMonster = (entity) => entity.type.type === 'hostile'

/** @param {Mob} mob @param {number} range */
function watchPrey(mob, range) {
  const { entity, target } = mob
  if (target && isLiving(target) && mob.distanceTo(target) <= range) {
    mob.seesTarget = sees(entity, target)
    if (mob.seesTarget || entity.age < mob.forgetsAt) return
  }
  mob.target = mob.nearestPlayer(
    range,
    (player) =>
      !isExempt(player) && mob.distanceTo(player) <= range * (player.sneaking ? 0.8 : 1) && sees(entity, player),
  )
  mob.seesTarget = !!mob.target
  if (target && !mob.target) mob.stop()
}

/** Called on one tick in ten. @param {Mob} mob */
function burnInSunlight({ world, entity, touching }) {
  const darkness = skyDarkness(world)
  if (darkness >= DUSK || entity.equipment[5] || depthIn(entity, touching, 'water')) return
  const level = (15 - darkness) / 15
  const chanceATick = (level / (4 - 3 * level) - 0.4) / 15
  const { x, y, z } = entity.eyes.floored()
  if (world.random() < chanceATick * 10 && y >= skyFloor(world, x, z)) ignite(entity, TICKS_ALIGHT)
}

/** @param {World} world @param {string} kind @param {Monster & Pick<Species, 'speed' | 'loot' | 'added'>} monster */
function defineMonster(world, kind, monster) {
  /** @param {Mob} mob */
  function think(mob) {
    const { entity } = mob
    if (mob.isScanTick) {
      watchPrey(mob, monster.range)
      if (mob.seesTarget) mob.forgetsAt = Math.max(mob.forgetsAt, entity.age + TICKS_REMEMBERED)
      entity.setMetadata('mob_flags', 'byte', mob.target ? AGGRESSIVE : 0)
      if (monster.undead) burnInSunlight(mob)
    }
    monster.hunt(mob, mob.target && isLiving(mob.target) ? mob.target : undefined)
    if (!mob.target) mob.idle()
  }
  defineMob(world, kind, { ...monster, health: 20, sinks: monster.undead, think })
}

/** @param {World} world */
function server(world) {
  world.hooks.hurt.add(({ entity, attacker }) => {
    const mob = mobOf(entity)
    if (!mob || !isMonster(entity) || !(attacker instanceof Player) || isExempt(attacker)) return
    mob.target = attacker
    mob.forgetsAt = entity.age + TICKS_ANGRY
  })

  /** The age at which each last had a player near. @type {WeakMap<Entity, number>} */
  const accompaniedAt = new WeakMap()
  /** Called once a second. @param {Entity} entity */
  function despawns(entity) {
    if (world.rules.difficulty === 'peaceful') return true
    if (entity.data.persistent || !world.players.size) return false
    const distance = Math.min(
      ...[...world.players.values()].map(({ position }) => position.distanceTo(entity.position)),
    )
    if (distance <= KEPT_WITHIN) accompaniedAt.set(entity, entity.age)
    const lonely = entity.age - (accompaniedAt.get(entity) ?? 0) > TICKS_BEFORE_DESPAWNING
    return distance > GONE_BEYOND || (lonely && world.random() < 20 / 800)
  }
  world.hooks.tick.add((age) => {
    if (age % 20) return
    for (const entity of world.entities.all.values()) if (isMonster(entity) && despawns(entity)) entity.remove()
  })
}

module.exports = { GONE_BEYOND, defineMonster, isMonster, server }
