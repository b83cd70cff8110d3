// Monsters appear in packs, in the dark, on solid ground, 24 to 128 blocks from the nearest player, up to a cap.
// Differs from the game: the cap fills a tenth as fast.
/** @import { Chunk } from '../../engine/chunks' */
/** @import { Player } from '../../engine/player' */
/** @import { World } from '../../engine/world' */
const { Vec3 } = require('vec3')
const { MIN_Y } = require('../../engine/chunks')
const { lightOf, skyDarkness, skyFloor } = require('../../engine/light')
const { isExempt } = require('../survival/bodies')
const { between } = require('./mob')
const { GONE_BEYOND, isMonster } = require('./monster')
const { heightOf } = require('./paths')

const KINDS = ['zombie', 'skeleton', 'creeper']
const NEAREST = 24
// The game allows 70 in the 17 × 17 chunks around a player. Fewer are loaded here, so it is the density that is kept.
const CAP_A_CHUNK = 70 / 289
const CHUNK_RADIUS = 8
// The game tries every chunk on every tick.
const TICKS_BETWEEN_ROUNDS = 10
const PACK = 4
const LIGHT_REACH = 14
const NO_FLOOR = /glass$|_leaves$|^(bedrock|barrier|magma_block|ice)$/

/** @param {World} world @param {Vec3} cell */
function hasRoom({ blocks }, { x, y, z }) {
  const floor = blocks.at(x, y - 1, z)
  if (!floor.isFullCube && floor.properties.type !== 'top' && floor.properties.half !== 'top') return false
  const clear = [blocks.at(x, y, z), blocks.at(x, y + 1, z)].every((state) => !heightOf(state) && !state.holdsWater)
  return clear && !NO_FLOOR.test(floor.name) && !floor.name.endsWith('_trapdoor')
}

/** Any block light forbids it, and sky light makes it rarer. @param {World} world @param {Vec3} cell */
function isDarkEnough(world, cell) {
  // A torch in a chunk that is not loaded would be overlooked.
  const corners = [-LIGHT_REACH, LIGHT_REACH].flatMap((dx) =>
    [-LIGHT_REACH, LIGHT_REACH].map((dz) => cell.offset(dx, 0, dz)),
  )
  if (!corners.every((corner) => world.chunks.at(corner))) return false
  const sky = lightOf(world, cell, 'sky')
  if (sky > between(world, 0, 31) || sky - skyDarkness(world) > between(world, 0, 7)) return false
  return lightOf(world, cell, 'block') === 0
}

/** @param {World} world @param {Vec3} feet */
function isAtSpawningDistance(world, feet) {
  const nearest = Math.min(...[...world.players.values()].map(({ position }) => position.distanceTo(feet)))
  return nearest > NEAREST && nearest <= GONE_BEYOND && feet.distanceTo(world.spawnPoint) > NEAREST
}

/** @param {World} world @param {Chunk} chunk @param {number} most @returns {number} how many appeared */
function tryChunk(world, chunk, most) {
  const [x, z] = [chunk.x * 16 + between(world, 0, 15), chunk.z * 16 + between(world, 0, 15)]
  const start = new Vec3(x, between(world, MIN_Y, skyFloor(world, x, z)), z)
  if (world.blocks.get(start).isFullCube) return 0
  const stray = () => between(world, 0, 5) - between(world, 0, 5)
  let spawned = 0
  for (let pack = 0; pack < 3; pack++) {
    const kind = KINDS[between(world, 0, KINDS.length - 1)]
    let cell = start
    for (let member = 0; member < PACK && spawned < most; member++) {
      cell = cell.offset(stray(), 0, stray())
      const feet = cell.offset(0.5, 0, 0.5)
      if (!hasRoom(world, cell) || !isAtSpawningDistance(world, feet) || !isDarkEnough(world, cell)) continue
      world.entities.spawn(kind, feet).yaw = world.random() * 360
      spawned++
    }
  }
  return spawned
}

/** @param {Chunk} chunk @param {Player} player */
const isAround = (chunk, { position }) =>
  Math.max(Math.abs(chunk.x - (position.x >> 4)), Math.abs(chunk.z - (position.z >> 4))) <= CHUNK_RADIUS

/** @param {World} world */
exports.server = (world) => {
  world.hooks.tick.add((age) => {
    if (age % TICKS_BETWEEN_ROUNDS || !world.rules.spawnMobs || world.rules.difficulty === 'peaceful') return
    const prey = [...world.players.values()].filter((player) => !isExempt(player))
    const chunks = [...world.chunks.loaded.values()].filter((chunk) => prey.some((player) => isAround(chunk, player)))
    let room = Math.floor(chunks.length * CAP_A_CHUNK) - [...world.entities.all.values()].filter(isMonster).length
    const first = between(world, 0, chunks.length - 1)
    for (let turn = 0; turn < chunks.length && room > 0; turn++) {
      room -= tryChunk(world, chunks[(first + turn) % chunks.length], Math.min(room, PACK))
    }
  })
}
