// One tick of a mob's motion, with the game's acceleration, friction, gravity and buoyancy.
// Differs from the game: currents, cobwebs and bushes neither move nor slow a mob.
/** @import { Entity } from '../../engine/entity' */
/** @import { Mob } from './mob' */
const { Vec3 } = require('vec3')
const { move, slipperiness } = require('../../engine/physics')
const { depthIn, isLiving, touchedBy } = require('../survival/bodies')
const { trackFall } = require('../survival/falling')

const GRAVITY = 0.08
const JUMP = 0.42
const STEP_HEIGHT = 0.6
const ADRIFT = 0.02
const CRAWL = 0.003
const PUSH = 0.05
const TICKS_STUCK = 60

/** Turns towards the next point of the path. @param {Mob} mob @returns {Vec3 | undefined} the way there */
function steer(mob) {
  const { entity, path } = mob
  const next = path.at(-1)
  if (!next) return undefined
  const way = next.minus(entity.position)
  if (Math.hypot(way.x, way.z) < 0.3 && Math.abs(way.y) < 1) {
    path.pop()
    mob.progressAt = entity.age
    return steer(mob)
  }
  if (entity.age - mob.progressAt > TICKS_STUCK) mob.stop()
  mob.face(next)
  return way
}

/** Bodies that overlap ease apart. @param {Entity} entity */
function pushApart(entity) {
  for (const other of entity.world.entities.all.values()) {
    const dx = other.position.x - entity.position.x
    const dz = other.position.z - entity.position.z
    const gap = Math.max(Math.abs(dx), Math.abs(dz))
    if (gap >= (entity.width + other.width) / 2 || gap < 0.01) continue
    if (Math.abs(other.position.y - entity.position.y) >= 1 || !isLiving(other)) continue
    const push = new Vec3(dx, 0, dz).scaled(PUSH / Math.sqrt(gap))
    entity.velocity = entity.velocity.minus(push)
    if (other.kind !== 'player' && !other.data.still) other.velocity = other.velocity.plus(push)
  }
}

/** @param {Mob} mob */
function walk(mob) {
  const { entity, species } = mob
  const { blocks } = entity.world
  const way = steer(mob)
  if (!entity.data.still && entity.age % 2) pushApart(entity)
  const water = depthIn(entity, mob.touching, 'water')
  const depth = water || depthIn(entity, mob.touching, 'lava')
  const grip = entity.onGround ? slipperiness(blocks.get(entity.position.offset(0, -0.5, 0))) : 1

  // A mob's speed is both how hard it presses forward and what a full press gives.
  const speed = species.speed * mob.pace
  const thrust = 0.98 * speed * (entity.onGround && !depth ? (speed * 0.216) / grip ** 3 : ADRIFT)
  const share = way ? thrust / (Math.hypot(way.x, way.z) || 1) : 0
  entity.velocity = entity.velocity.offset((way?.x ?? 0) * share, 0, (way?.z ?? 0) * share)
  const climbs = way && way.y > STEP_HEIGHT && Math.hypot(way.x, way.z) < 1.2
  if (depth > 0.4 && (!species.sinks || climbs)) entity.velocity.y += 0.032
  else if (climbs && entity.onGround) entity.velocity.y = JUMP

  const from = entity.position
  const blocked = move(blocks, entity, STEP_HEIGHT)
  const drag = depth ? (water ? 0.8 : 0.5) : grip * 0.91
  const { x, y, z } = entity.velocity
  let rise = depth ? y * drag - GRAVITY / (water ? 16 : 4) : (y - GRAVITY) * 0.98
  if (depth && blocked && way) rise = 0.3
  if (species.flutters && !entity.onGround && rise < 0) rise *= 0.6
  entity.velocity = new Vec3(Math.abs(x) < CRAWL ? 0 : x * drag, rise, Math.abs(z) < CRAWL ? 0 : z * drag)
  mob.touching = touchedBy(entity)
  trackFall(entity, entity.position.y - from.y, mob.touching)
}

module.exports = { walk }
