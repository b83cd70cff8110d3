// A skeleton's arrows: they fly in an arc, hurt by their speed, glance off shields and stick in blocks.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
const { Vec3 } = require('vec3')
const { MIN_Y } = require('../../engine/chunks')
const { grown } = require('../../engine/physics')
const { isLiving } = require('../survival/bodies')
const { hurt } = require('../survival/damage')
const { clearShare, shareBefore } = require('./sight')

const SPEED = 1.6
const GRAVITY = 0.05
const LIFETIME = 1200
const SKILL = { peaceful: 0, easy: 1, normal: 2, hard: 3 }

/** @type {WeakMap<Entity, Entity>} */
const archers = new WeakMap()

/** An arrow's angles run the other way from a body's. @param {Entity} arrow */
function pointAhead(arrow) {
  const { x, y, z } = arrow.velocity
  arrow.yaw = (Math.atan2(x, z) * 180) / Math.PI
  arrow.pitch = (Math.atan2(y, Math.hypot(x, z)) * 180) / Math.PI
}

/** @param {Entity} archer @param {Entity} prey */
function shoot(archer, prey) {
  const { world } = archer
  const skill = SKILL[world.rules.difficulty]
  /** @param {number} most */
  const scatter = (most) => most * (world.random() - world.random())
  const from = archer.eyes.offset(0, -0.1, 0)
  const aim = prey.position.offset(0, prey.height / 3 + 0.2 * from.xzDistanceTo(prey.position), 0).minus(from)
  const error = 0.0172275 * (14 - 4 * skill)
  const arrow = world.entities.spawn('arrow', from, { power: 2 + 0.11 * skill + scatter(0.57425) })
  arrow.velocity = aim.unit().offset(scatter(error), scatter(error), scatter(error)).scaled(SPEED)
  arrow.objectData = archer.id
  archers.set(arrow, archer)
  pointAhead(arrow)
}

/** The first body on its way, within a share of this tick's flight. @param {Entity} arrow @param {number} within */
function firstStruck(arrow, within) {
  return arrow.world.entities
    .near(arrow.position, arrow.velocity.norm() + 3)
    .filter((entity) => isLiving(entity) && entity !== archers.get(arrow))
    .map((entity) => ({ entity, share: shareBefore(arrow.position, arrow.velocity, grown(entity.box, 0.3)) }))
    .filter(({ share }) => share < within)
    .sort((a, b) => a.share - b.share)
    .at(0)?.entity
}

/** @param {Entity} arrow */
function fly(arrow) {
  const { world, data, velocity } = arrow
  if (arrow.age >= LIFETIME || arrow.position.y < MIN_Y - 64) return arrow.remove()
  if (data.stuck) return
  const clear = clearShare(world.blocks, arrow.position, velocity)
  const entity = data.spent ? undefined : firstStruck(arrow, clear)
  if (entity) {
    const amount = Math.ceil(velocity.norm() * (data.power ?? 2))
    if (hurt({ entity, amount, type: 'arrow', attacker: archers.get(arrow), direct: arrow })) return arrow.remove()
    data.spent = true
    arrow.velocity = velocity.scaled(-0.1)
    return
  }
  pointAhead(arrow)
  arrow.position = arrow.position.plus(velocity.scaled(Math.min(clear, 1)))
  const drag = world.blocks.get(arrow.position).holdsWater ? 0.6 : 0.99
  data.stuck = clear <= 1
  arrow.velocity = data.stuck ? new Vec3(0, 0, 0) : velocity.scaled(drag).offset(0, -GRAVITY, 0)
  if (data.stuck) arrow.setMetadata('in_ground', 'boolean', true)
}

/** @param {World} world */
function server(world) {
  world.entities.define('arrow', { tick: fly, updateInterval: 20 })
}

module.exports = { server, shoot }
