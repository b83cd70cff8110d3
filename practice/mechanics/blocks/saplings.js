// A sapling with light and room grows in two stages into one of the generator's trees.
// Differs from the game: jungle and cherry trees have the oak's shape. Dark oak, pale oak and mangrove do not grow.
/** @import { Vec3 } from 'vec3' */
/** @import { BlockState } from '../../engine/states' */
/** @import { Cause } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { blocksIn, shifted } = require('../../engine/physics')
const { stateOf } = require('../../engine/states')
const { hasTag } = require('../../engine/tags')
const { SHAPES } = require('../../terrain/generator/tree-shapes')
const { isLitNow } = require('./growing-light')

/** @type {Record<string, (typeof SHAPES)['oak']>} */
const TREES = { ...SHAPES, jungle: SHAPES.oak, cherry: SHAPES.oak }
const GROWTH_CHANCE = 1 / 7
const BONE_MEAL_CHANCE = 0.45

/** @param {BlockState} state */
const yieldsToTrees = ({ isAir, name }) => isAir || hasTag('block', name, 'replaceable_by_trees')

/** @param {World} world */
exports.server = (world) => {
  const { blocks, random } = world

  /** @param {Vec3} foot @param {string} wood @param {Cause} by */
  function growTree(foot, wood, by) {
    const shape = TREES[wood](random)
    const [logs, leaves] = [shape.logs, shape.leaves].map((offsets) => offsets.map((offset) => foot.offset(...offset)))
    const [bare, radius] = wood === 'spruce' || wood === 'acacia' ? [2, 2] : [1, 1]
    const room = blocksIn(blocks, shifted([-radius, bare, -radius, radius + 1, logs.length + 2, radius + 1], foot))
    const inTheWay = [blocks.beside(foot, 'up'), ...room.map(({ state }) => state)]
    if (!inTheWay.every((state) => yieldsToTrees(state) || hasTag('block', state.name, 'logs'))) return
    blocks.together(() => {
      if (/^(grass_block|mycelium|farmland)$/.test(blocks.beside(foot, 'down').name)) {
        blocks.set(foot.offset(0, -1, 0), stateOf('dirt'), by)
      }
      for (const cell of logs) {
        if (cell.equals(foot) || yieldsToTrees(blocks.get(cell))) blocks.set(cell, stateOf(`${wood}_log`), by)
      }
      for (const cell of leaves) {
        const there = blocks.get(cell)
        if (!yieldsToTrees(there) || there.properties.persistent) continue
        const distance = Math.min(7, ...logs.map((log) => log.manhattanDistanceTo(cell)))
        blocks.set(cell, stateOf(`${wood}_leaves`, { distance, waterlogged: there.holdsWater }), by)
      }
    })
  }

  /** @param {Vec3} cell @param {BlockState} state @param {Cause} by */
  function advance(cell, state, by) {
    if (state.properties.stage === 0) blocks.set(cell, state.with({ stage: 1 }), by, { quiet: true })
    else growTree(cell, state.name.replace('_sapling', ''), by)
  }

  blocks.define(
    Object.keys(TREES).map((wood) => `${wood}_sapling`),
    {
      randomTick(cell, state) {
        if (random() < GROWTH_CHANCE && isLitNow(world, cell.offset(0, 1, 0))) advance(cell, state, 'nature')
      },
      fertilise(cell, state, by) {
        if (random() < BONE_MEAL_CHANCE) advance(cell, state, by)
        return true
      },
    },
  )
}
