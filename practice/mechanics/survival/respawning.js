// Coming back to life, beside one's bed or else at the world's spawn.
// Differs from the game: it is exactly at the spawn, not within 10 blocks of it.
/** @import { Player } from '../../engine/player' */
/** @import { World } from '../../engine/world' */
/** @import { Triple } from '../../engine/types' */
const { Vec3 } = require('vec3')
const { sendSurroundings, worldState } = require('../../engine/joining')
const { blocksIn, boxAt, obstacles, sweep } = require('../../engine/physics')

const DANGEROUS = /^(lava|fire|soul_fire|magma_block|cactus|sweet_berry_bush|powder_snow)$|campfire$/

/** @param {Vec3} feet */
const standingBox = (feet) => boxAt(feet, 0.6, 1.8)

/** Where one could stand in a cell, if anywhere. @param {World} world @param {Vec3} cell */
function footingIn({ blocks }, cell) {
  const above = cell.offset(0.5, 0.6, 0.5)
  const tops = blocks.get(cell).shapes.map((shape) => shape[4])
  const feet = tops.length
    ? cell.offset(0.5, Math.max(...tops), 0.5)
    : above.plus(sweep(blocks, boxAt(above, 0.6, 0.1), new Vec3(0, -1.5, 0)))
  if (feet.y >= cell.y + 1 || feet.y < cell.y - 0.8 || obstacles(blocks, standingBox(feet)).length) return undefined
  const around = blocksIn(blocks, boxAt(feet.offset(0, -0.1, 0), 0.6, 1.9))
  return around.some(({ state }) => DANGEROUS.test(state.name)) ? undefined : feet
}

/** Beside the bed if there is room, or else on it. @param {World} world @param {Vec3} bed */
function footingByBed(world, bed) {
  const { name } = world.blocks.get(bed)
  const ring = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dz) => bed.offset(dx, 0, dz)))
  /** @param {Vec3} cell */
  const remoteness = (cell) => cell.distanceTo(bed) + (world.blocks.get(cell).name === name ? 9 : 0)
  return ring
    .sort((a, b) => remoteness(a) - remoteness(b))
    .map((cell) => footingIn(world, cell))
    .find(Boolean)
}

/** @param {World} world @param {Vec3} bed */
async function placeByBed(world, bed) {
  await world.chunks.loadArea(bed.offset(-2, 0, -2), bed.offset(2, 0, 2))
  return world.blocks.get(bed).name.endsWith('_bed') ? footingByBed(world, bed) : undefined
}

/** @param {World} world */
async function placeAtSpawn(world) {
  await world.chunks.loadArea(world.spawn)
  let feet = world.spawnPoint
  while (obstacles(world.blocks, standingBox(feet)).length) feet = feet.offset(0, 1, 0)
  return feet
}

/** @param {Player} player */
async function respawn(player) {
  const { world } = player
  /** @type {{respawn?: {bed?: Triple}, lastDeath?: Triple}} */
  const { respawn: { bed } = {}, lastDeath } = player.data
  const byBed = bed && (await placeByBed(world, new Vec3(...bed)))
  const position = byBed ?? (await placeAtSpawn(world))
  if (player.alive || player.removed) return
  if (bed && !byBed) {
    delete player.data.respawn
    player.send('game_state_change', { reason: 'no_respawn_block_available', gameMode: 0 })
  }

  // Those who watched it die are shown a new player.
  player.tellViewers('entity_destroy', { entityIds: [player.id] })
  player.viewers.clear()
  Object.assign(player, { position, health: 20, food: 20, saturation: 5, sneaking: false, sprinting: false })
  player.setMetadata('shared_flags', 'byte', 0)
  player.setMetadata('health', 'float', player.health)
  const death = lastDeath && { dimensionName: 'minecraft:overworld', location: new Vec3(...lastDeath) }
  player.send('respawn', { worldState: { ...worldState(world), death }, copyMetadata: 0 })
  sendSurroundings(player)
  world.hooks.teleported.emit(player)
  world.hooks.respawned.emit(player)
}

/** @param {World} world */
exports.server = (world) => {
  world.onPacket('client_command', (player, { actionId }) => {
    if (actionId === 'perform_respawn' && !player.alive) respawn(player).catch(world.fault)
  })
}

exports.footingByBed = footingByBed
