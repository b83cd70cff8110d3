// Items on the ground: they fall, float, merge, burn, are picked up, and vanish after five minutes.
// Differs from the game: currents do not carry them.
/** @import { Entity } from '../engine/entity' */
/** @import { Player } from '../engine/player' */
/** @import { Stack } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { Vec3 } = require('vec3')
const { MIN_Y } = require('../engine/chunks')
const { SIDES, STEP } = require('../engine/faces')
const { grown, move, obstacles, overlap, slipperiness } = require('../engine/physics')
const { alike, stackLimit, toWire } = require('../engine/stacks')

const LIFETIME = 6000
const GRAVITY = 0.04
const DRAG = 0.98
const DESTROYERS = ['lava', 'fire', 'soul_fire', 'cactus']

/** @param {Entity} item */
const dataOf = (item) => /** @type {{stack: Stack, pickupDelay: number, thrower?: string}} */ (item.data)

/** @param {Entity} item @param {Stack | null} stack */
function setStack(item, stack) {
  if (!stack) return item.remove()
  dataOf(item).stack = stack
  item.setMetadata('item', 'item_stack', toWire(stack))
}

/** An item inside a block slides out by the nearest open side, or else rises. @param {Entity} item */
function squeezeOut(item) {
  const { blocks } = item.world
  const cell = item.position.floored()
  const offCentre = item.position.minus(cell.offset(0.5, 0.5, 0.5))
  const [way = STEP.up] = [...SIDES.map((side) => STEP[side]), STEP.up]
    .filter((step) => !blocks.get(cell.plus(step)).isFullCube)
    .sort((a, b) => b.dot(offCentre) - a.dot(offCentre))
  item.velocity = way.scaled(0.1)
  item.position = item.position.plus(item.velocity)
}

/** @param {Entity} item */
function fall(item) {
  const { blocks } = item.world
  const { x, y, z } = item.velocity
  const floats = blocks.get(item.position.offset(0, 0.1, 0)).holdsWater
  // Like the game, look at a resting item only every fourth tick.
  if (item.onGround && !floats && x * x + z * z < 1e-5 && (item.age + item.id) % 4) return
  if (obstacles(blocks, item.box).length) return squeezeOut(item)
  item.velocity = floats ? new Vec3(x * 0.99, y + (y < 0.06 ? 5e-4 : 0), z * 0.99) : new Vec3(x, y - GRAVITY, z)
  move(blocks, item)
  const friction = DRAG * (item.onGround ? slipperiness(blocks.get(item.position.offset(0, -0.5, 0))) : 1)
  item.velocity = new Vec3(item.velocity.x * friction, item.velocity.y * DRAG, item.velocity.z * friction)
}

/** @param {Entity} item */
function merge(item) {
  const own = dataOf(item)
  for (const other of item.world.entities.within(grown(item.box, 0.5, 0, 0.5))) {
    if (other === item || other.kind !== 'item') continue
    const { stack, pickupDelay } = dataOf(other)
    const count = own.stack.count + stack.count
    if (!alike(own.stack, stack) || stack.count > own.stack.count || count > stackLimit(stack)) continue
    setStack(item, { ...stack, count })
    own.pickupDelay = Math.max(own.pickupDelay, pickupDelay)
    item.age = Math.min(item.age, other.age)
    other.remove()
  }
}

/** @param {Player} player @param {Entity} item */
function pickUp(player, item) {
  const { stack } = dataOf(item)
  const rest = player.inventory.add(stack)
  if (rest?.count === stack.count) return
  // The game shows a pick-up only when the whole stack fits.
  if (!rest)
    item.show('collect', { collectedEntityId: item.id, collectorEntityId: player.id, pickupItemCount: stack.count })
  setStack(item, rest)
}

/** @param {Entity} item */
function tick(item) {
  const { world } = item
  const data = dataOf(item)
  fall(item)
  const touched = world.blocks.get(item.position).name
  const destroyed =
    DESTROYERS.includes(touched) && (touched === 'cactus' || !/netherite|ancient_debris/.test(data.stack.name))
  if (destroyed || item.age >= LIFETIME || item.position.y < MIN_Y - 64) return item.remove()
  if (item.age % (item.velocity.norm() > 0.01 ? 2 : 40) === 0) merge(item)
  if (data.pickupDelay > 0 && --data.pickupDelay > 0) return
  for (const player of world.players.values()) {
    if (player.alive && !item.removed && overlap(grown(player.box, 1, 0.5, 1), item.box)) pickUp(player, item)
  }
}

/** @param {World} world */
exports.server = (world) => {
  world.entities.define('item', {
    added: (item) => setStack(item, dataOf(item).stack),
    tick,
    saved: true,
    updateInterval: 20,
  })
}
