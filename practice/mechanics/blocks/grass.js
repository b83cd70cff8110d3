// Grass creeps over bare dirt in the light, and dies under cover.
// Differs from the game: bone meal sprouts no flowers but dandelions and poppies, and only on one level.
/** @import { Vec3 } from 'vec3' */
/** @import { World } from '../../engine/world' */
const { otherHalf } = require('../../engine/block-rules')
const { stateOf } = require('../../engine/states')
const { covers } = require('../../engine/surfaces')
const { isSource } = require('./fluids')
const { isLitNow } = require('./growing-light')

const DIRT = stateOf('dirt')
const TRIES_TO_SPREAD = 4
const TRIES_TO_SPROUT = 128

/** @param {World} world */
exports.server = (world) => {
  const { blocks, random } = world
  /** @param {number} low @param {number} high */
  const between = (low, high) => low + Math.floor(random() * (high - low + 1))

  /** @param {Vec3} cell */
  function isSmothered(cell) {
    const cover = blocks.beside(cell, 'up')
    if (cover.isAir) return false
    if (isSource(cover) || Number(cover.properties.layers) > 1) return true
    return cover.isFullCube
      ? cover.block.filterLight === 15
      : /_(slab|stairs)$/.test(cover.name) && covers(cover, 'down')
  }

  blocks.define(['grass_block', 'mycelium'], {
    randomTick(cell, { name }) {
      if (isSmothered(cell)) return blocks.set(cell, DIRT, 'nature')
      for (let tries = 0; tries < TRIES_TO_SPREAD; tries++) {
        const next = cell.offset(between(-1, 1), between(-3, 1), between(-1, 1))
        if (blocks.get(next) !== DIRT || isSmothered(next) || blocks.beside(next, 'up').holdsWater) continue
        if (isLitNow(world, cell.offset(0, 1, 0))) blocks.set(next, stateOf(name), 'nature')
      }
    },
  })

  blocks.define('grass_block', {
    fertilise(cell, _state, by) {
      if (!blocks.beside(cell, 'up').isAir) return false
      for (let tries = 0; tries < TRIES_TO_SPROUT; tries++) {
        let ground = cell
        for (let steps = tries >> 4; steps > 0; steps--) ground = ground.offset(between(-1, 1), 0, between(-1, 1))
        if (blocks.get(ground).name !== 'grass_block' || !blocks.beside(ground, 'up').isAir) continue
        const flower = random() < 1 / 3 ? 'dandelion' : 'poppy'
        blocks.set(ground.offset(0, 1, 0), stateOf(random() < 1 / 8 ? flower : 'short_grass'), by)
      }
      return true
    },
  })

  blocks.define(['short_grass', 'fern'], {
    fertilise(cell, { name }, by) {
      if (!blocks.beside(cell, 'up').isAir) return false
      const lower = { position: cell, state: stateOf(name === 'fern' ? 'large_fern' : 'tall_grass') }
      blocks.together(() => {
        for (const { position, state } of [lower, otherHalf(cell, lower.state)]) blocks.set(position, state, by)
      })
      return true
    },
  })
}
