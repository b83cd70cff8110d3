// Leaves count their distance from a log, and wild ones decay beyond six. Those that a player places last.
/** @import { BlockState } from '../../engine/states' */
/** @import { World } from '../../engine/world' */
const { FACES } = require('../../engine/faces')
const { hasTag } = require('../../engine/tags')

const TOO_FAR = 7

/** @param {BlockState} state */
function distanceOf({ name, properties }) {
  if (name.endsWith('_leaves')) return Number(properties.distance)
  return hasTag('block', name, 'logs') ? 0 : TOO_FAR
}

/** @param {World} world */
exports.server = ({ blocks }) => {
  blocks.define(/_leaves$/, {
    orient: (state) => [state.with({ persistent: true })],
    placed: ({ position, before, after }) => before.name !== after.name && blocks.schedule(position, 1),
    neighbourChanged: (position) => blocks.schedule(position, 1),
    scheduledTick(cell, state) {
      const neighbours = FACES.map((face) => blocks.beside(cell, face))
      // Its tree may stand in a chunk that is not loaded.
      if (neighbours.some(({ name }) => name === 'void_air')) return
      const distance = Math.min(TOO_FAR, ...neighbours.map((neighbour) => distanceOf(neighbour) + 1))
      if (distance !== state.properties.distance) blocks.set(cell, state.with({ distance }), 'nature')
    },
    randomTick(cell, { properties }) {
      if (properties.distance === TOO_FAR && !properties.persistent) blocks.destroy(cell, 'nature')
    },
  })
}
