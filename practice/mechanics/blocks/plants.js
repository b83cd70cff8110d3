// What wild plants stand on, and how sugar cane, cactus and berry bushes grow.
// Differs from the game: sugar cane and cactus that lose their support break at once, not a tick later.
/** @import { Vec3 } from 'vec3' */
/** @import { BlockState } from '../../engine/states' */
/** @import { World } from '../../engine/world' */
const { hasTwoParts, needsSupport, otherHalf } = require('../../engine/block-rules')
const { SIDES } = require('../../engine/faces')
const { stateOf } = require('../../engine/states')
const { isOpaqueCube, isSolid } = require('../../engine/surfaces')
const { hasTag } = require('../../engine/tags')
const { isLiquid } = require('./fluids')
const { hasLight } = require('./growing-light')

const SMALL =
  /^(?!potted_|bamboo_)(\w+_(sapling|tulip|eyeblossom)|short_grass|fern|dandelion|poppy|blue_orchid|allium|azure_bluet|oxeye_daisy|cornflower|lily_of_the_valley|torchflower|wither_rose|pink_petals|sweet_berry_bush|(flowering_)?azalea)$/
const TALL = /^(sunflower|lilac|rose_bush|peony|tall_grass|large_fern|pitcher_plant)$/
const TALLEST_STALK = 3
const RIPE_STALK = 15
const RIPE_BERRIES = 3

/** @param {BlockState} state @param {string} tag */
const is = ({ name }, tag) => hasTag('block', name, tag)
/** @param {BlockState} state */
const isSoil = (state) => is(state, 'dirt') || state.name === 'farmland'

/** @param {World} world */
exports.server = (world) => {
  const { blocks, random } = world
  /** @param {Vec3} cell */
  const under = (cell) => blocks.beside(cell, 'down')
  /** @param {Vec3} cell */
  const around = (cell) => SIDES.map((side) => blocks.beside(cell, side))

  needsSupport(blocks, SMALL, (cell) => isSoil(under(cell)))
  needsSupport(blocks, TALL, (cell, state) => state.properties.half === 'upper' || isSoil(under(cell)))
  hasTwoParts(blocks, TALL, otherHalf)
  blocks.define(TALL, { drops: (state) => (state.properties.half === 'upper' ? [] : undefined) })
  needsSupport(blocks, 'dead_bush', (cell) => is(under(cell), 'dead_bush_may_place_on'))
  needsSupport(blocks, 'lily_pad', (cell) => under(cell).holdsWater || under(cell).name === 'ice')
  needsSupport(blocks, ['brown_mushroom', 'red_mushroom'], (cell) => {
    if (is(under(cell), 'mushroom_grow_block')) return true
    return isOpaqueCube(under(cell)) && !hasLight(world, cell, 13)
  })
  needsSupport(blocks, 'sugar_cane', (cell) => {
    const ground = under(cell)
    if (ground.name === 'sugar_cane') return true
    return (is(ground, 'dirt') || is(ground, 'sand')) && around(cell.offset(0, -1, 0)).some((one) => one.holdsWater)
  })
  needsSupport(blocks, 'cactus', (cell) => {
    if (around(cell).some((one) => isSolid(one) || one.name === 'lava') || isLiquid(blocks.beside(cell, 'up')))
      return false
    return under(cell).name === 'cactus' || is(under(cell), 'sand')
  })

  blocks.define(['sugar_cane', 'cactus'], {
    randomTick(cell, state) {
      const top = cell.offset(0, 1, 0)
      const full = [1, TALLEST_STALK - 1].every((depth) => blocks.get(cell.offset(0, -depth, 0)).name === state.name)
      if (full || !blocks.get(top).isAir) return
      const age = Number(state.properties.age)
      blocks.set(cell, state.with({ age: age < RIPE_STALK ? age + 1 : 0 }), 'nature', { quiet: true })
      if (age < RIPE_STALK) return
      blocks.set(top, stateOf(state.name), 'nature')
      // This breaks a cactus that has grown up against something.
      blocks.updateNeighbours(cell, 'nature')
    },
  })

  /** @param {Vec3} cell @param {BlockState} state @param {string} by */
  const ripen = (cell, state, by) =>
    blocks.set(cell, state.with({ age: Math.min(Number(state.properties.age) + 1, RIPE_BERRIES) }), by)
  blocks.define('sweet_berry_bush', {
    fertilise: ripen,
    randomTick(cell, state) {
      const grows = state.properties.age !== RIPE_BERRIES && random() < 1 / 5
      if (grows && hasLight(world, cell.offset(0, 1, 0))) ripen(cell, state, 'nature')
    },
    use({ player, position, state, stack }) {
      const age = Number(state.properties.age)
      if (age < 2 || (age < RIPE_BERRIES && stack?.name === 'bone_meal')) return false
      world.popItem(position, { name: 'sweet_berries', count: age - 1 + Math.floor(random() * 2) })
      return blocks.set(position, state.with({ age: 1 }), player.name)
    },
  })
}
