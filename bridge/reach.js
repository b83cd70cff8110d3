// Getting to where a block can be seen and touched, as a player would have to.
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { Failure } = require('./outcome')
const { walk } = require('./walking')

/** A side of the block at `position`; `face` is its index in the protocol. @typedef {{position: Vec3, face: number}} Side */

// The game allows 4.5; the rest is for not standing in the middle of a block.
const PLANNED_REACH = 3.7
const EYE_HEIGHT = 1.62
const FACES = [
  new Vec3(0, -1, 0),
  new Vec3(0, 1, 0),
  new Vec3(0, 0, -1),
  new Vec3(0, 0, 1),
  new Vec3(-1, 0, 0),
  new Vec3(1, 0, 0),
]

/** @param {Side} side */
function middleOf({ position, face }) {
  return position.offset(0.5, 0.5, 0.5).plus(FACES[face].scaled(0.5))
}

/** The sides that no full block covers. @param {import('mineflayer').Bot} bot @param {Vec3} position @returns {Side[]} */
function openSides(bot, position) {
  return FACES.flatMap((step, face) => {
    const neighbour = bot.blockAt(position.plus(step), false)
    const covered = !neighbour || neighbour.shapes.some((shape) => shape.join() === '0,0,0,1,1,1')
    return covered ? [] : [{ position, face }]
  })
}

/** @param {import('mineflayer').Bot} bot @param {Vec3} feet @param {Side} side */
function canTouch(bot, feet, side) {
  const eye = feet.offset(0, EYE_HEIGHT, 0)
  const ray = middleOf(side).minus(eye)
  const distance = ray.norm()
  if (distance > PLANNED_REACH || ray.dot(FACES[side.face]) >= 0) return false
  const hit = /** @type {any} */ (bot.world.raycast(eye, ray.normalize(), distance))
  return !hit || hit.position.equals(side.position) || hit.intersect.distanceTo(eye) > distance - 0.05
}

class GoalTouch extends goals.GoalNear {
  /** @param {import('mineflayer').Bot} bot @param {Vec3} target @param {Side[]} sides */
  constructor(bot, target, sides) {
    super(target.x, target.y, target.z, 0)
    this.bot = bot
    this.sides = sides
  }

  /** @param {{x: number, y: number, z: number}} node */
  isEnd(node) {
    return this.sideFrom(node) !== undefined
  }

  /** @param {{x: number, y: number, z: number}} node */
  sideFrom({ x, y, z }) {
    // Never from on top of the block, which would be a fall, nor from inside it.
    if (x === this.x && z === this.z && y >= this.y - 1) return undefined
    return this.sides.find((side) => canTouch(this.bot, new Vec3(x + 0.5, y, z + 0.5), side))
  }
}

/** Walks into reach of one of the sides, and returns it. @param {import('./worker').Work} work @param {Vec3} target @param {Side[]} sides */
async function approach(work, target, sides) {
  const { bot } = work
  const goal = new GoalTouch(bot, target, sides)
  // Stopping takes a few ticks, and can carry the bot over the edge of the block that it chose.
  for (let attempt = 0; attempt < 3; attempt++) {
    await walk(work, goal)
    await stepToMiddle(work)
    const side = goal.sideFrom(bot.entity.position.offset(0, 0.5, 0).floored())
    if (side) {
      await bot.lookAt(middleOf(side), true)
      await work.sleep(50)
      return side
    }
  }
  throw new Failure('out_of_range', 'I could not get within reach')
}

/** So that no part of the bot hangs over a neighbouring block. @param {import('./worker').Work} work */
async function stepToMiddle(work) {
  const { bot } = work
  const middle = bot.entity.position.floored().offset(0.5, 0, 0.5)
  await work.until(() => {
    const { x, z } = middle.minus(bot.entity.position)
    const there = Math.max(Math.abs(x), Math.abs(z)) < 0.19
    if (!there) void bot.look(Math.atan2(-x, -z), 0, true)
    bot.setControlState('forward', !there)
    return there
  }, 500)
  bot.setControlState('forward', false)
}

/** @param {import('mineflayer').Bot} bot @param {Vec3} position */
function loadedBlock(bot, position) {
  const block = bot.blockAt(position)
  if (!block) throw new Failure('out_of_range', 'I cannot see that far; send me closer first')
  return block
}

module.exports = { FACES, approach, openSides, loadedBlock }
