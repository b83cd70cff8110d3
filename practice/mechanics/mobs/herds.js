// One chunk in ten comes with a herd of four on its grass, the first time that it is loaded.
// Differs from the game: any biome with grass will do, and no animals appear later.
/** @import { World } from '../../engine/world' */
const { createHash } = require('node:crypto')
const { Vec3 } = require('vec3')
const { MIN_Y, chunkKey } = require('../../engine/chunks')
const { skyFloor } = require('../../engine/light')
const { heightOf } = require('./paths')

const CHANCE = 0.1
const HERD = 4
const TRIES = 12
// In the game's proportions, 12 : 10 : 10 : 8.
const KINDS = Object.entries({ sheep: 6, pig: 5, chicken: 5, cow: 4 }).flatMap(([kind, share]) =>
  Array(share).fill(kind),
)

/** Where an animal could stand on a column's grass, beneath any leaves. @param {World} world @param {number} x @param {number} z */
function grassSpot(world, x, z) {
  const { blocks } = world
  /** @param {number} y */
  const isOpen = (y) => !heightOf(blocks.at(x, y, z)) && !blocks.at(x, y, z).holdsWater
  let y = skyFloor(world, x, z)
  while (y > MIN_Y && (isOpen(y - 1) || blocks.at(x, y - 1, z).name.endsWith('_leaves'))) y--
  const suits = blocks.at(x, y - 1, z).name === 'grass_block' && isOpen(y) && isOpen(y + 1)
  return suits ? [new Vec3(x + 0.5, y, z + 0.5)] : []
}

/** @param {World} world */
exports.server = (world) => {
  /** @type {{seed: string, placed: Record<number, true>}} */
  const herds = world.store.section('herds', () => ({ seed: world.options.seed ?? '0', placed: {} }))

  world.hooks.chunkLoaded.add(({ x, z }) => {
    if (!world.rules.spawnMobs || herds.placed[chunkKey(x, z)]) return
    // Luck comes from the place, so that the order in which chunks load changes nothing.
    const [chance, kind, west, north, ...strays] = createHash('sha256').update(`${herds.seed} ${x} ${z}`).digest()
    if (chance / 256 >= CHANCE) return
    herds.placed[chunkKey(x, z)] = true
    const places = [...new Set(strays.slice(0, TRIES).map((stray) => stray & 63))].flatMap((stray) =>
      grassSpot(world, x * 16 + (west % 9) + (stray & 7), z * 16 + (north % 9) + (stray >> 3)),
    )
    for (const feet of places.slice(0, HERD)) {
      world.entities.spawn(KINDS[kind % KINDS.length], feet).yaw = world.random() * 360
    }
  })
}
