// Digging by the server's own count of ticks.
// Differs from the game: status effects do not count, and a dig out of reach gets the true block as well as its
// acknowledgement.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */
const { Vec3 } = require('vec3')
const { levelOf } = require('../engine/enchantments')
const { ARMOUR } = require('../engine/inventory')
const { stateOf } = require('../engine/states')
const { digProgress, wearOf } = require('../engine/tools')

const [START, ABORT, FINISH] = [0, 1, 2]
// The game believes a client that says it has finished once this much is done.
const ENOUGH = 0.7
const BREAKING_EFFECT = 2001

/** @typedef {{position: Vec3, since: number, stage: number}} Dig */

/** The share of a block that this player breaks in a tick. @param {Player} player @param {Vec3} position */
function digRate(player, position) {
  const { blocks } = player.world
  const underwater =
    blocks.get(player.eyes).holdsWater && !levelOf(player.inventory.slots[ARMOUR.head], 'aqua_affinity')
  return digProgress(blocks.get(position), player.inventory.held(), { underwater, onGround: player.onGround })
}

/** @param {Player} player @param {Vec3} position */
function breakBlock(player, position) {
  const { world } = player
  const state = world.blocks.get(position)
  const tool = player.inventory.held()
  world.sendNear(
    position,
    'world_event',
    { effectId: BREAKING_EFFECT, location: position, data: state.id, global: false },
    player,
  )
  world.blocks.destroy(position, player.name, { tool })
  const below = world.blocks.get(position.offset(0, -1, 0))
  if (state.name === 'ice' && !levelOf(tool, 'silk_touch') && (below.shapes.length || below.holdsWater)) {
    world.blocks.set(position, stateOf('water'), player.name)
  }
  player.inventory.wear('main', wearOf(state, tool))
  world.hooks.dug.emit({ player, position, state })
}

/** @param {World} world */
exports.server = (world) => {
  /** @type {Map<Player, Dig>} */
  const digging = new Map()
  /** Digs that were said to be finished too early. The game breaks these once their full time is up. @type {Map<Player, Dig>} */
  const overdue = new Map()

  /** @param {Player} player @param {Dig} dig */
  const progress = (player, dig) => digRate(player, dig.position) * (world.age - dig.since + 1)

  /** @param {Player} player @param {Dig} dig @param {number} stage 0 to 9, or -1 for none */
  function showCracks(player, dig, stage) {
    if (stage === dig.stage) return
    dig.stage = stage
    player.tellViewers('block_break_animation', { entityId: player.id, location: dig.position, destroyStage: stage })
  }

  /** @param {Player} player */
  function stopDigging(player) {
    const dig = digging.get(player)
    if (dig) showCracks(player, dig, -1)
    digging.delete(player)
  }

  /** @param {Player} player @param {Vec3} position @param {string} [reason] */
  function refuse(player, position, reason) {
    if (reason) world.report('refused', { name: player.name, reason })
    if (world.chunks.at(position)) player.sendBlock(position)
  }

  world.onPacket('block_dig', (player, { status, location }) => {
    if (status > FINISH || !player.alive) return
    const position = new Vec3(location.x, location.y, location.z)
    const dig = digging.get(player)
    stopDigging(player)
    if (status === ABORT) return
    if (!player.reaches(position)) return refuse(player, position, 'dug out of reach')
    const state = world.blocks.get(position)
    if (state.isAir || state.name === 'water' || state.name === 'lava') return refuse(player, position)
    if (status === START) {
      const stack = player.inventory.held()
      if (world.hooks.denyBlock.ask({ player, action: 'dig', position, stack })) refuse(player, position)
      else if (digRate(player, position) >= 1) breakBlock(player, position)
      else digging.set(player, { position, since: world.age, stage: -1 })
    } else if (!dig?.position.equals(position)) {
      refuse(player, position)
    } else if (progress(player, dig) >= ENOUGH) {
      breakBlock(player, position)
    } else {
      if (!overdue.has(player)) overdue.set(player, dig)
      refuse(player, position, 'dug too fast')
    }
  })

  world.hooks.tick.add(() => {
    for (const [player, dig] of digging) {
      if (world.blocks.get(dig.position).isAir) stopDigging(player)
      else showCracks(player, dig, Math.min(Math.floor(progress(player, dig) * 10), 9))
    }
    for (const [player, dig] of overdue) {
      const gone = world.blocks.get(dig.position).isAir || !digRate(player, dig.position)
      if (!gone && progress(player, dig) < 1) continue
      overdue.delete(player)
      if (!gone) breakBlock(player, dig.position)
    }
  })

  world.hooks.left.add((player) => {
    digging.delete(player)
    overdue.delete(player)
  })
}

exports.digRate = digRate
