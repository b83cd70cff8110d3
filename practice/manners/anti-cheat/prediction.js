// Where a client with these keys down must be after one tick, by the game's rules for land, ladders and still water.
// It is model-written, and shares no code with Grim or with the bot's physics.
/** @import { Blocks } from '../../engine/blocks' */
/** @import { Box } from '../../engine/types' */
const { Vec3 } = require('vec3')
const { blocksIn, boxAt, grown, obstacles, shifted, slipperiness, sweep } = require('../../engine/physics')

/**
 * @typedef {object} Motion
 * @property {Vec3} position
 * @property {Vec3} velocity
 * @property {boolean} onGround
 * @property {boolean} [wet]
 * @property {boolean} [stopped] By a wall that it ran into, and did not merely brush.
 * @property {number} [slip] Of the block that it stands on.
 *
 * @typedef {object} Input
 * @property {number} ahead From -1 to 1, as is `left`.
 * @property {number} left
 * @property {number} yaw In degrees.
 * @property {boolean} jump
 * @property {boolean} rested Whether a held key may jump again.
 * @property {boolean} sneak
 * @property {boolean} crouched
 * @property {boolean} sprinting
 * @property {boolean} using
 */

const UNMODELLED =
  /^(lava|cobweb|honey_block|slime_block|soul_sand|sweet_berry_bush|powder_snow|bubble_column|scaffolding)$|_(bed|trapdoor)$/
const CLIMBABLE = /^ladder$|vines?(_plant)?$/
const SOURCE_DEPTH = 8 / 9

/** @param {Vec3} feet */
const bodyAt = (feet) => boxAt(feet, 0.6, 1.8)

/** Currents, a few odd blocks and a body inside a block are left unjudged. @param {Blocks} blocks @param {Vec3} feet */
function canPredict(blocks, feet) {
  const body = bodyAt(feet)
  const isOdd = blocksIn(blocks, grown(body, 0.3, 0.6)).some(({ state }) => UNMODELLED.test(state.name))
  const flows = blocksIn(blocks, grown(body, 1, 0)).some(
    ({ state }) => state.name === 'water' && state.properties.level,
  )
  return !isOdd && !flows && !obstacles(blocks, body).length
}

/** @param {Blocks} blocks @param {Vec3} feet */
function waterDepth(blocks, feet) {
  const body = grown(bodyAt(feet), -0.001)
  const depths = blocksIn(blocks, body)
    .filter(({ state }) => state.holdsWater)
    .map(({ position: { x, y, z } }) => y + (blocks.at(x, y + 1, z).holdsWater ? 1 : SOURCE_DEPTH) - body[1])
  return Math.max(0, ...depths)
}

/** Of the blocks under the feet, the nearest counts. @param {Blocks} blocks @param {Vec3} feet @param {Vec3} before */
function slipUnder(blocks, feet, before) {
  for (const { x, z } of [feet, before]) {
    const sole = boxAt(new Vec3(x, feet.y - 1e-6, z), 0.6, 1e-6)
    const away = (/** @type {Box} */ solid) => feet.distanceTo(cellOf(solid).offset(0.5, 0.5, 0.5))
    const [nearest] = obstacles(blocks, sole).sort((one, other) => away(one) - away(other))
    if (nearest) return slipperiness(blocks.at(cellOf(nearest).x, Math.floor(feet.y - 0.500001), cellOf(nearest).z))
  }
  return 0.6
}

/** @param {Box} solid */
const cellOf = (solid) => new Vec3(solid[0], solid[1], solid[2]).floored()

/** @param {Blocks} blocks @param {Motion} from @param {Vec3} wanted */
function travel(blocks, { position, onGround }, wanted) {
  const body = bodyAt(position)
  const level = sweep(blocks, body, wanted)
  if (wanted.y >= 0 || level.y === wanted.y) return onGround ? sweep(blocks, body, wanted, 0.6) : level
  const landed = shifted(body, { x: 0, y: level.y, z: 0 })
  return sweep(blocks, landed, new Vec3(wanted.x, 0, wanted.z), 0.6).offset(0, level.y, 0)
}

/**
 * With `seen`, the tick's move is taken on trust, and only the velocity that it leaves is worked out.
 * @param {Blocks} blocks @param {Motion} from @param {Input} input @param {Vec3} [seen] @returns {Motion}
 */
function predict(blocks, from, input, seen) {
  const velocity = new Vec3(0, 0, 0)
  for (const axis of /** @type {const} */ (['x', 'y', 'z'])) {
    if (Math.abs(from.velocity[axis]) >= 0.003) velocity[axis] = from.velocity[axis]
  }
  const depth = waterDepth(blocks, from.position)
  const angle = (input.yaw * Math.PI) / 180
  const ahead = new Vec3(-Math.sin(angle), 0, Math.cos(angle))
  /** @param {Vec3} feet */
  const climbs = (feet) => CLIMBABLE.test(blocks.at(...feet.floored().toArray()).name)

  if (depth && input.sneak) velocity.y -= 0.04
  if (input.jump && depth > (from.onGround ? 0.4 : 0)) velocity.y += 0.04
  else if (input.jump && input.rested && from.onGround) {
    velocity.y = Math.max(velocity.y, 0.42)
    if (input.sprinting) velocity.add(ahead.scaled(0.2))
  }

  const slip = from.onGround ? (from.slip ?? slipUnder(blocks, from.position, from.position)) : 1
  const push = ahead.scaled(input.ahead).plus(new Vec3(ahead.z, 0, -ahead.x).scaled(input.left))
  push.scale(0.98 * (input.crouched ? 0.3 : 1) * (input.using ? 0.2 : 1))
  const grip = depth ? 0.02 : (from.onGround ? 0.0216 / slip ** 3 : 0.02) * (input.sprinting ? 1.3 : 1)
  velocity.add(push.scaled(grip / Math.max(1, push.norm())))
  if (!depth && climbs(from.position)) {
    const limit = new Vec3(0.15, Infinity, 0.15)
    velocity.update(velocity.min(limit).max(new Vec3(-0.15, input.crouched ? 0 : -0.15, -0.15)))
  }
  if (seen) velocity.set(seen.x, seen.y || Math.min(velocity.y, 0), seen.z)

  const moved = travel(blocks, from, velocity)
  const position = from.position.plus(seen ?? moved)
  const [hitX, hitY, hitZ] = moved
    .minus(velocity)
    .abs()
    .toArray()
    .map((loss) => loss > 1e-7)
  const hitWall = hitX || hitZ
  const onGround = hitY && velocity.y < 0
  const brushed = moved.dot(ahead) > Math.hypot(moved.x, moved.z) * Math.cos((8.1 * Math.PI) / 180)
  velocity.set(hitX ? 0 : velocity.x, hitY ? 0 : velocity.y, hitZ ? 0 : velocity.z)
  if ((hitWall || (input.jump && !depth)) && climbs(position)) velocity.y = 0.2

  const glide = depth ? 0.8 : slip * 0.91
  velocity.set(velocity.x * glide, depth ? velocity.y * 0.8 - 0.005 : (velocity.y - 0.08) * 0.98, velocity.z * glide)
  if (depth && hitWall) {
    const above = bodyAt(position.offset(velocity.x, velocity.y + 0.6 - moved.y, velocity.z))
    if (!obstacles(blocks, above).length && !blocksIn(blocks, above).some(({ state }) => state.holdsWater))
      velocity.y = 0.3
  }
  const underfoot = onGround ? slipUnder(blocks, position, from.position) : undefined
  return { position, velocity, onGround, wet: depth > 0, stopped: hitWall && !brushed, slip: underfoot }
}

module.exports = { canPredict, predict }
