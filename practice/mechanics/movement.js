// The client moves itself; the server checks each step, and puts it back when the step was impossible.
// As in 1.21.4, sneaking is read from `entity_action` alone, so Mineflayer 4.39's is not seen.
/** @import { Player } from '../engine/player' */
/** @import { Packet } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { Vec3 } = require('vec3')
const { blocksIn, boxAt, grown, obstacles, overlap, sweep } = require('../engine/physics')

const LONGEST_STEP = 10
const LONGEST_HONEST_STRIDE = 2
const MOST_MOVES_IN_A_TICK = 5
const STEP_HEIGHT = 0.6
const TOLERATED_ERROR = 0.25
const MOST_TICKS_FLOATING = 80
const TICKS_TO_CONFIRM = 20
const WORLD_EDGE = 3e7
const POSES = [
  { pose: 0, height: 1.8 },
  { pose: 5, height: 1.5 },
  { pose: 3, height: 0.6 },
]

/** Each player's long strides within one tick. @type {WeakMap<Player, {tick: number, count: number, sum: Vec3}>} */
const rushes = new WeakMap()

/** The game adds up a tick's moves. Only strides that no honest client takes are added here, because a stalled
 * machine delivers a long walk in one tick. @param {Player} player @param {Vec3} step */
function isRushing(player, step) {
  if (Math.hypot(step.x, step.z) <= LONGEST_HONEST_STRIDE) return false
  const tick = player.world.age
  const last = rushes.get(player)
  const { count, sum } = last?.tick === tick ? last : { count: 0, sum: new Vec3(0, 0, 0) }
  const rush = { tick, count: count + 1, sum: sum.plus(step) }
  rushes.set(player, rush)
  return rush.sum.norm() > LONGEST_STEP * Math.sqrt(rush.count > MOST_MOVES_IN_A_TICK ? 1 : rush.count)
}

/** @param {Player} player @param {Vec3} to @returns {string | undefined} why the game would refuse the step */
function whyRefused(player, to) {
  const { blocks } = player.world
  const step = to.minus(player.position)
  if (step.norm() > LONGEST_STEP || isRushing(player, step)) return 'moved too quickly'
  const before = grown(player.box, -1e-5)
  const after = grown(boxAt(to, player.width, player.height), -1e-5)
  if (obstacles(blocks, after).some((solid) => !overlap(solid, before))) return 'moved into a block'
  const possible = sweep(blocks, player.box, step, STEP_HEIGHT)
  // The game does not compare heights, and lets a player out of a block in which they are stuck.
  const strayed = Math.hypot(possible.x - step.x, possible.z - step.z) > TOLERATED_ERROR
  return strayed && !obstacles(blocks, before).length ? 'moved wrongly' : undefined
}

/** The player crouches or crawls when asked to, or when nothing taller fits. @param {Player} player */
function choosePose(player) {
  // Other poses, such as sleeping, belong to other mechanics.
  if (!POSES.some(({ pose }) => pose === (player.metadata.get('pose')?.value ?? 0))) return
  const wanted = POSES.slice(player.sneaking ? 1 : 0)
  const { blocks } = player.world
  const fitting = wanted.find(({ height }) => !obstacles(blocks, boxAt(player.position, player.width, height)).length)
  const { pose, height } = fitting ?? wanted[0]
  player.height = height
  player.setMetadata('pose', 'pose', pose)
}

/** @param {World} world */
exports.server = (world) => {
  /** For how many ticks each player has hung in the air. @type {Map<Player, number>} */
  const floating = new Map()
  /** @type {WeakMap<Player, number>} */
  const heardAt = new WeakMap()

  /** @param {Player} player @param {Packet} packet */
  function move(player, packet) {
    const from = player.position
    const { x = from.x, y = from.y, z = from.z, yaw = player.yaw, pitch = player.pitch } = packet
    if (![x, y, z, yaw, pitch].every(Number.isFinite) || Math.max(Math.abs(x), Math.abs(z)) > WORLD_EDGE) {
      return player.kick({ translate: 'multiplayer.disconnect.invalid_player_movement' })
    }
    if (player.awaitedTeleport) {
      if (world.age - player.awaitedTeleport.at > TICKS_TO_CONFIRM * world.options.speed) player.sendPosition()
      return
    }
    if (!player.alive) return
    const to = new Vec3(x, y, z)
    Object.assign(player, { yaw, pitch: Math.max(-90, Math.min(90, pitch)) })
    if (!to.equals(from)) {
      const reason = whyRefused(player, to)
      if (reason) world.report('refused', { name: player.name, reason })
      if (reason || world.hooks.denyMove.ask({ player, to })) return player.sendPosition()
    }
    heardAt.set(player, world.age)
    const wasOnGround = player.onGround
    player.position = to
    player.onGround = packet.flags.onGround
    const around = grown(player.box, 0.0625)
    around[1] -= 0.55
    const hanging = y - from.y >= -0.03125 && world.chunks.at(to) && !blocksIn(world.blocks, around).length
    if (!hanging) floating.delete(player)
    else if (!floating.has(player)) floating.set(player, 0)
    choosePose(player)
    world.hooks.moved.emit({ player, from, wasOnGround })
  }

  for (const name of ['position', 'position_look', 'look', 'flying']) world.onPacket(name, move)

  world.onPacket('teleport_confirm', (player, { teleportId }) => {
    if (player.awaitedTeleport?.id === teleportId) player.awaitedTeleport = null
  })

  world.onPacket('entity_action', (player, { actionId }) => {
    if (actionId === 'start_sneaking' || actionId === 'stop_sneaking') player.sneaking = actionId === 'start_sneaking'
    if (actionId === 'start_sprinting' || actionId === 'stop_sprinting')
      player.sprinting = actionId === 'start_sprinting'
    player.setFlag(0x02, player.sneaking)
    player.setFlag(0x08, player.sprinting)
    choosePose(player)
  })

  world.hooks.teleported.add((player) => floating.delete(player))
  world.hooks.left.add((player) => floating.delete(player))
  world.hooks.tick.add(() => {
    for (const [player, ticks] of floating) {
      // A client that the machine has stalled in mid-jump sends nothing; a hovering one reports every second.
      const heardLately = world.age - (heardAt.get(player) ?? 0) <= 25
      floating.set(player, player.alive ? ticks + Number(heardLately) : 0)
      if (ticks >= MOST_TICKS_FLOATING) player.kick({ translate: 'multiplayer.disconnect.flying' })
    }
  })
}
