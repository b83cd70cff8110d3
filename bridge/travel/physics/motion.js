// One tick of a player's movement. An anti-cheat plays the same keys out and allows a thousandth of a block, so this
// follows the game where prismarine-physics does not: at corners, on steps, in water, and in when a sprint ends.
const { Vec3 } = require('vec3')
const { STEP_HEIGHT, boxAt, collide, solidsIn, solidsUnder } = require('./collision')
const { SHALLOW, immerse } = require('./fluids')
const { materialAt } = require('./materials')

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./materials').Cells} Cells */
/** @typedef {{forward: boolean, back: boolean, jump: boolean, sprint: boolean, sneak: boolean}} Keys */

const GRAVITY = 0.08
const NEGLIGIBLE = 0.003
const JUMP = 0.42
const TICKS_BETWEEN_JUMPS = 10
const LADDER_SPEED = 0.15
const CLIMB = 0.2
/** A sprint outlasts a wall that is met at less than this angle. */
const GRAZE = (8 * Math.PI) / 180

/** Changes `body`. @param {Body} body @param {Keys} keys @param {Cells} cells */
function advance(body, keys, cells) {
  const { pos, vel, powers } = body
  const water = immerse(cells, 'water', pos, vel)
  const lava = immerse(cells, 'lava', pos, vel)
  body.isInWater = water >= 0
  body.isInLava = lava > 0

  // A crouch slows from the tick after the key went down.
  const impulse = (Number(keys.forward) - Number(keys.back)) * 0.98 * (body.crouching ? powers.sneakSpeed : 1)
  // Letting go of the sprint key ends no sprint.
  const isChecked = body.isInWater || (body.isCollidedHorizontally && !body.grazed)
  body.sprinting = (body.sprinting || (keys.sprint && !body.crouching)) && impulse > 0 && powers.maySprint && !isChecked
  body.crouching = keys.sneak
  if (keys.sneak && body.isInWater) vel.y -= 0.04

  settleVelocity(body)
  body.jumpTicks = keys.jump ? Math.max(0, body.jumpTicks - 1) : 0
  if (keys.jump) jump(body, cells, body.isInLava ? lava : water)
  if (body.isInWater || body.isInLava) swim(body, cells, impulse, lava)
  else walk(body, cells, impulse, keys.jump)
  touchBlocks(body, cells)
}

/** @param {Body} body */
function settleVelocity({ vel, rules }) {
  const isSlow = Math.hypot(vel.x, vel.z) < NEGLIGIBLE
  if (rules.stopsAsAWhole ? isSlow : Math.abs(vel.x) < NEGLIGIBLE) vel.x = 0
  if (rules.stopsAsAWhole ? isSlow : Math.abs(vel.z) < NEGLIGIBLE) vel.z = 0
  if (Math.abs(vel.y) < NEGLIGIBLE) vel.y = 0
}

/** @param {Body} body @param {Cells} cells @param {number} depth */
function jump(body, cells, depth) {
  if (depth > 0 && (!body.onGround || depth > SHALLOW)) body.vel.y += 0.04
  else if (body.onGround && !body.jumpTicks) {
    body.vel.y = Math.max(body.vel.y, JUMP * factorOf(body, cells, 'jump') + 0.1 * body.powers.jumpBoost)
    if (body.sprinting) thrust(body, 0.2)
    body.jumpTicks = TICKS_BETWEEN_JUMPS
  }
}

/** @param {Body} body @param {number} speed */
function thrust({ vel, yaw }, speed) {
  vel.translate(-Math.sin(yaw) * speed, 0, -Math.cos(yaw) * speed)
}

/** @param {Body} body */
const gravityOn = ({ vel, powers }) => (powers.slowFalling && vel.y <= 0 ? 0.01 : GRAVITY)

/** @param {Body} body @param {Cells} cells @param {number} impulse @param {boolean} jumping */
function walk(body, cells, impulse, jumping) {
  const { vel, powers, sprinting } = body
  const gravity = gravityOn(body)
  const friction = body.onGround ? floorOf(body, cells).friction : 1
  const grip = (powers.speed * (sprinting ? 1.3 : 1) * 0.216) / friction ** 3
  thrust(body, impulse * (body.onGround ? grip : sprinting ? 0.026 : 0.02))
  if (climbs(body, cells)) {
    const slowed = (/** @type {number} */ speed) => Math.max(-LADDER_SPEED, Math.min(LADDER_SPEED, speed))
    vel.set(slowed(vel.x), Math.max(vel.y, body.crouching ? 0 : -LADDER_SPEED), slowed(vel.z))
  }
  move(body, cells, impulse)
  if ((body.isCollidedHorizontally || jumping) && climbs(body, cells)) vel.y = CLIMB
  vel.y += powers.levitation ? (0.05 * powers.levitation - vel.y) * 0.2 : -gravity
  vel.set(vel.x * friction * 0.91, vel.y * 0.98, vel.z * friction * 0.91)
}

/** @param {Body} body @param {Cells} cells @param {number} impulse @param {number} lavaDepth */
function swim(body, cells, impulse, lavaDepth) {
  const { pos, vel, powers, isInWater } = body
  const [from, gravity, sinks] = [pos.y, gravityOn(body), vel.y <= 0]
  const ease = isInWater ? powers.waterEase * (body.onGround ? 1 : 0.5) : 0
  thrust(body, impulse * (0.02 + (powers.speed - 0.02) * ease))
  move(body, cells, impulse)
  if (isInWater && body.isCollidedHorizontally && climbs(body, cells)) vel.y = CLIMB

  const glide = !isInWater ? 0.5 : powers.dolphinsGrace ? 0.96 : 0.8 + (0.546 - 0.8) * ease
  const isThin = isInWater || lavaDepth <= SHALLOW
  vel.set(vel.x * glide, vel.y * (isThin ? 0.8 : 0.5), vel.z * glide)
  if (isThin) {
    const hovers = sinks && Math.abs(vel.y - 0.005) >= NEGLIGIBLE && Math.abs(vel.y - gravity / 16) < NEGLIGIBLE
    vel.y = hovers ? -NEGLIGIBLE : vel.y - gravity / 16
  }
  if (!isInWater) vel.y -= gravity / 4
  // Against a bank with room above it, a swimmer is heaved out.
  if (body.isCollidedHorizontally && isFree(cells, pos.offset(vel.x, vel.y + 0.6 - pos.y + from, vel.z))) vel.y = 0.3
}

/** @param {Cells} cells @param {Vec3} feet */
function isFree(cells, feet) {
  const box = boxAt(feet)
  return !solidsIn(cells, box).length && !cellsOf(box, 0).some(([x, y, z]) => materialAt(cells, x, y, z).fluid)
}

/** @param {number[]} box @param {number} skin */
function cellsOf(box, skin) {
  const found = []
  for (let x = Math.floor(box[0] + skin); x < box[3] - skin; x++) {
    for (let y = Math.floor(box[1] + skin); y < box[4] - skin; y++) {
      for (let z = Math.floor(box[2] + skin); z < box[5] - skin; z++) found.push([x, y, z])
    }
  }
  return found
}

/** @param {Body} body @param {Cells} cells @param {number} impulse */
function move(body, cells, impulse) {
  const { pos, vel, drag } = body
  const wanted = drag ? new Vec3(vel.x * drag[0], vel.y * drag[1], vel.z * drag[2]) : vel.clone()
  if (drag) vel.set(0, 0, 0)
  if (body.crouching && body.onGround && wanted.y <= 0) keepOffEdges(cells, pos, wanted)
  const moved = collide(cells, pos, wanted, body.onGround)
  pos.add(moved)

  const [hitX, hitZ] = [Math.abs(moved.x - wanted.x) >= 1e-5, Math.abs(moved.z - wanted.z) >= 1e-5]
  const along = -(Math.sin(body.yaw) * moved.x + Math.cos(body.yaw) * moved.z)
  const distance = Math.hypot(moved.x, moved.z)
  body.isCollidedHorizontally = hitX || hitZ
  body.grazed = body.rules.grazes && impulse > 0 && distance ** 2 >= 1e-5 && along > distance * Math.cos(GRAZE)
  body.onGround = wanted.y < 0 && moved.y !== wanted.y
  // Rounding would otherwise leave it a hair inside the floor's cell.
  if (body.onGround) pos.y = Math.round(pos.y * 1e9) / 1e9
  body.support = body.onGround ? supportOf(cells, pos, moved) : undefined
  if (hitX) vel.x = 0
  if (hitZ) vel.z = 0
  if (moved.y !== wanted.y) {
    const bounce = body.onGround && !body.crouching ? floorOf(body, cells, 0.2).bounce : 0
    vel.y = bounce ? -vel.y * bounce : 0
    if (bounce === 1 && vel.y < 0.1) slow(vel, 0.4 + vel.y * 0.2)
  }
  slow(vel, factorOf(body, cells, 'speed'))
}

/** @param {Vec3} velocity @param {number} factor */
function slow(velocity, factor) {
  velocity.x *= factor
  velocity.z *= factor
}

/** @param {Cells} cells @param {Vec3} feet @param {Vec3} wanted */
function keepOffEdges(cells, feet, wanted) {
  /** @param {number} x @param {number} z */
  const falls = (x, z) => !solidsUnder(cells, feet.offset(x, 0, z), STEP_HEIGHT).length
  const shorter = (/** @type {number} */ step) => (Math.abs(step) <= 0.05 ? 0 : step - Math.sign(step) * 0.05)
  while (wanted.x && falls(wanted.x, 0)) wanted.x = shorter(wanted.x)
  while (wanted.z && falls(0, wanted.z)) wanted.z = shorter(wanted.z)
  while (wanted.x && wanted.z && falls(wanted.x, wanted.z)) wanted.set(shorter(wanted.x), wanted.y, shorter(wanted.z))
}

/** The column of the nearest block that bears the body, or that did at the start of the move.
 * @param {Cells} cells @param {Vec3} feet @param {Vec3} moved */
function supportOf(cells, feet, moved) {
  const under = solidsUnder(cells, feet, 1e-6)
  const bearing = under.length ? under : solidsUnder(cells, feet.offset(-moved.x, 0, -moved.z), 1e-6)
  /** @param {number[]} solid */
  const away = (solid) =>
    (solid[6] + 0.5 - feet.x) ** 2 + (solid[7] + 0.5 - feet.y) ** 2 + (solid[8] + 0.5 - feet.z) ** 2
  const nearest = bearing.reduce((best, solid) => (away(solid) <= away(best) ? solid : best), bearing[0])
  return nearest && { x: nearest[6], z: nearest[8] }
}

/** Half a block down, so that ice is slippery under a slab or thin snow. @param {Body} body @param {Cells} cells */
function floorOf({ pos, support, rules }, cells, depth = 0.500001) {
  const { x, z } = (rules.feelsSupport && support) || pos
  return materialAt(cells, x, pos.y - depth, z)
}

/** @param {Body} body @param {Cells} cells @param {'speed' | 'jump'} factor */
function factorOf(body, cells, factor) {
  const inside = materialAt(cells, body.pos.x, body.pos.y, body.pos.z)
  return inside[factor] !== 1 || (inside.fluid && factor === 'speed') ? inside[factor] : floorOf(body, cells)[factor]
}

/** An open trapdoor carries on the ladder below it. @param {Body} body @param {Cells} cells */
function climbs({ pos }, cells) {
  const { x, y, z } = pos.floored()
  const { state } = cells.at(x, y, z)
  if (!state.name.endsWith('_trapdoor')) return materialAt(cells, x, y, z).climbable
  const below = cells.at(x, y - 1, z).state
  const { open, facing } = state.getProperties()
  return Boolean(open) && below.name === 'ladder' && below.getProperties().facing === facing
}

/** Cobwebs and bushes catch; a column of bubbles lifts or pulls. @param {Body} body @param {Cells} cells */
function touchBlocks(body, cells) {
  const { vel } = body
  body.drag = undefined
  for (const [x, y, z] of cellsOf(boxAt(body.pos), 1e-5)) {
    body.drag = materialAt(cells, x, y, z).drag ?? body.drag
    const { state } = cells.at(x, y, z)
    if (state.name !== 'bubble_column') continue
    const isTop = !materialAt(cells, x, y + 1, z).fluid && !cells.at(x, y + 1, z).state.shapes.length
    if (state.getProperties().drag) vel.y = Math.max(isTop ? -0.9 : -0.3, vel.y - 0.03)
    else vel.y = isTop ? Math.min(1.8, vel.y + 0.1) : Math.min(0.7, vel.y + 0.06)
  }
}

module.exports = { advance }
