// Farmland is wet near water, and goes back to dirt when it is dry and bare, covered, or jumped on. Paths too, when covered.
// Differs from the game: no rain wets it.
/** @import { Vec3 } from 'vec3' */
/** @import { Cause } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { blocksIn, grown, shifted } = require('../../engine/physics')
const { Player } = require('../../engine/player')
const { stateOf } = require('../../engine/states')
const { isSolid } = require('../../engine/surfaces')
const { hasTag } = require('../../engine/tags')

const WET = 7
const WATER_RANGE = 4
// In cubic blocks: a chicken or a calf is too light.
const SMALLEST_TRAMPLER = 0.512

/** @param {World} world */
exports.server = (world) => {
  const { blocks, hooks } = world

  /** Dirt is a little higher, so whatever stands there is lifted. @param {Vec3} cell @param {Cause} by */
  function turnToDirt(cell, by) {
    blocks.set(cell, stateOf('dirt'), by)
    for (const entity of world.entities.within(shifted([0, 15 / 16, 0, 1, 1, 1], cell))) {
      entity.position = entity.position.offset(0, cell.y + 1 - entity.position.y, 0)
      if (entity instanceof Player) entity.sendPosition()
    }
  }

  blocks.define(['farmland', 'dirt_path'], {
    neighbourChanged(cell, _state, from, by) {
      const cover = blocks.get(from)
      if (from.y > cell.y && isSolid(cover) && !cover.name.endsWith('_fence_gate')) turnToDirt(cell, by)
    },
  })

  blocks.define('farmland', {
    randomTick(cell, state) {
      const near = blocksIn(blocks, grown(shifted([0, 0, 0, 1, 2, 1], cell), WATER_RANGE, 0, WATER_RANGE))
      const moisture = near.some((block) => block.state.holdsWater) ? WET : Number(state.properties.moisture) - 1
      if (moisture >= 0) blocks.set(cell, state.with({ moisture }), 'nature', { quiet: true })
      else if (!hasTag('block', blocks.beside(cell, 'up').name, 'maintains_farmland')) turnToDirt(cell, 'nature')
    },
  })

  hooks.landed.add(({ entity, distance, floor }) => {
    if (blocks.get(floor).name !== 'farmland' || entity.width ** 2 * entity.height <= SMALLEST_TRAMPLER) return
    if (world.random() >= distance - 0.5) return
    if (!(entity instanceof Player)) return turnToDirt(floor, entity.kind)
    const denied = hooks.denyBlock.ask({ player: entity, action: 'dig', position: floor, stack: null })
    if (!denied) turnToDirt(floor, entity.name)
  })
}
