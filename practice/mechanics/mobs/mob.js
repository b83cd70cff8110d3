// What every mob does: think, walk, suffer what its surroundings do, die and drop its loot.
// A scene may spawn one with `still: true`, which turns its AI off.
/** @import { Vec3 } from 'vec3' */
/** @import { Entity } from '../../engine/entity' */
/** @import { Player } from '../../engine/player' */
/** @import { World } from '../../engine/world' */
/** @import { Touching } from '../survival/bodies' */
const { registry } = require('../../engine/registry')
const { stackOf } = require('../../engine/stacks')
const { isBurning } = require('../survival/burning')
const { findPath } = require('./paths')
const { walk } = require('./walking')

const TICKS_DYING = 20
const VANISHED = 60
const TICKS_BETWEEN_SCANS = 10
const TICKS_BETWEEN_PLANS = 20
const TICKS_RECENTLY_HURT = 100
const WANDERS_WITHIN = 32

/** @typedef {[item: string, fewest: number, most: number][]} Loot */
/** @typedef {object} Species
 * @property {number} health
 * @property {number} speed the game's movement speed attribute
 * @property {(mob: Mob) => void} think
 * @property {(mob: Mob) => Loot} loot
 * @property {(entity: Entity) => void} [added]
 * @property {boolean} [saved]
 * @property {boolean} [sinks]
 * @property {boolean} [flutters] */

/** A mob's AI state. None of it is saved; what must last goes in `entity.data`. */
class Mob {
  /** The next point comes last. @type {Vec3[]} */
  path = []
  /** A multiple of its usual speed. */
  pace = 1
  /** @type {Touching} */
  touching = []
  /** Whom it hunts, follows or courts. @type {Entity | undefined} */
  target
  /** Ticks into what its kind does to a target: a blow, a shot, a fuse or a courtship. */
  actionTicks = 0
  seesTarget = false
  // Each of these is the entity's age at the time.
  progressAt = 0
  plannedAt = -Infinity
  hurtAt = -Infinity
  hurtByPlayerAt = -Infinity
  forgetsAt = 0
  diedAt = 0

  /** @param {Entity} entity @param {Species} species */
  constructor(entity, species) {
    this.entity = entity
    this.species = species
    this.world = entity.world
  }

  /** True on one tick in ten, which differs from mob to mob. */
  get isScanTick() {
    return (this.entity.age + this.entity.id) % TICKS_BETWEEN_SCANS === 0
  }

  get recentlyHurt() {
    return this.entity.age - this.hurtAt < TICKS_RECENTLY_HURT
  }

  get hurtByPlayer() {
    return this.entity.age - this.hurtByPlayerAt <= TICKS_RECENTLY_HURT
  }

  get resting() {
    const { onGround, velocity } = this.entity
    const isActive = this.path.length || velocity.x || velocity.z || velocity.y > 0 || this.recentlyHurt
    return onGround && !isActive && !isBurning(this.entity) && !this.touching.some(({ state }) => state.holdsWater)
  }

  /** @param {Entity} other */
  distanceTo(other) {
    return this.entity.position.distanceTo(other.position)
  }

  /** @param {number} range @param {(player: Player) => unknown} [suits] */
  nearestPlayer(range, suits = () => true) {
    return [...this.world.players.values()]
      .filter((player) => player.alive && this.distanceTo(player) <= range && suits(player))
      .sort((a, b) => this.distanceTo(a) - this.distanceTo(b))
      .at(0)
  }

  /** @param {Vec3} point */
  face({ x, z }) {
    this.entity.yaw = (Math.atan2(this.entity.position.x - x, z - this.entity.position.z) * 180) / Math.PI
  }

  stop() {
    this.path = []
  }

  /** @param {Vec3} goal @param {number} pace @param {number} [mostPlaces] how far to search */
  goTo(goal, pace, mostPlaces) {
    const { entity } = this
    Object.assign(this, {
      path: findPath(entity, goal, mostPlaces),
      pace,
      plannedAt: entity.age,
      progressAt: entity.age,
    })
  }

  /** Call on each tick. @param {Entity} other @param {number} nearEnough */
  approach(other, nearEnough, pace = 1) {
    const { age, onGround } = this.entity
    const sincePlan = age - this.plannedAt
    if (this.distanceTo(other) <= nearEnough) this.stop()
    else if (sincePlan >= TICKS_BETWEEN_PLANS * (onGround ? 1 : 2)) this.goTo(other.position, pace)
    if (!this.path.length) this.face(other.position)
  }

  /** Sets off for anywhere within `range`. @param {number} range @param {number} pace */
  roam(range, pace) {
    const offset = () => (this.world.random() * 2 - 1) * range
    this.goTo(this.entity.position.offset(offset(), 0, offset()), pace, 3 * range)
  }

  /** A stroll every six seconds or so; as in the game, only near a player. */
  idle() {
    if (this.path.length || this.world.random() >= 1 / 120) return
    if (this.nearestPlayer(WANDERS_WITHIN)) this.roam(10, 1)
  }
}

/** @type {WeakMap<Entity, Mob>} */
const mobs = new WeakMap()

/** @param {Entity} entity */
const mobOf = (entity) => mobs.get(entity)

/** @param {World} world @param {number} fewest @param {number} most */
const between = (world, fewest, most) => fewest + Math.floor(world.random() * (most - fewest + 1))

/** @param {Mob} mob */
function tick(mob) {
  const { entity, world } = mob
  if (entity.health <= 0 && entity.age - mob.diedAt >= TICKS_DYING) {
    entity.show('entity_status', { entityId: entity.id, entityStatus: VANISHED })
    return entity.remove()
  }
  if (entity.health > 0 && !entity.data.still) mob.species.think(mob)
  if (entity.removed || (mob.resting && !mob.isScanTick)) return
  walk(mob)
  if (entity.health > 0) world.hooks.bodyTick.emit({ entity, touching: mob.touching })
}

/** @param {World} world @param {string} kind @param {Species} species */
function defineMob(world, kind, species) {
  world.entities.define(kind, {
    saved: species.saved,
    added(entity) {
      mobs.set(entity, new Mob(entity, species))
      entity.health = Math.min(entity.health, species.health)
      entity.setMetadata('health', 'float', entity.health)
      species.added?.(entity)
    },
    tick: (entity) => tick(/** @type {Mob} */ (mobs.get(entity))),
  })
}

/** @param {World} world */
function server(world) {
  world.hooks.hurt.add(({ entity, attacker }) => {
    const mob = mobs.get(entity)
    if (!mob) return
    mob.hurtAt = entity.age
    if (attacker?.kind === 'player') mob.hurtByPlayerAt = entity.age
  })
  world.hooks.died.add(({ entity }) => {
    const mob = mobs.get(entity)
    if (!mob) return
    mob.stop()
    mob.diedAt = entity.age
    for (const [item, fewest, most] of mob.species.loot(mob)) {
      const count = between(world, fewest, most)
      const cooked = isBurning(entity) && `cooked_${item}` in registry.itemsByName
      if (count) world.dropItem(entity.position.clone(), stackOf(cooked ? `cooked_${item}` : item, count))
    }
  })
}

module.exports = { Mob, between, defineMob, mobOf, server }
