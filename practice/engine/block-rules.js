// Three kinds of rule that hold both when a block is placed and whenever a neighbour changes.
/** @import { Vec3 } from 'vec3' */
/** @import { Blocks } from './blocks' */
/** @import { BlockState } from './states' */
/** @import { Cause, Placed } from './types' */

/** @typedef {string | string[] | RegExp} Names */

/** It cannot be placed where it would not survive, and pops off when it no longer does.
 * @param {Blocks} blocks @param {Names} names @param {(position: Vec3, state: BlockState) => boolean} survives */
function needsSupport(blocks, names, survives) {
  blocks.define(names, {
    survives,
    neighbourChanged(position, state, _from, by) {
      if (!survives(position, state)) blocks.destroy(position, by)
    },
  })
}

/** Its state follows from the blocks around it.
 * @param {Blocks} blocks @param {Names} names @param {(position: Vec3, state: BlockState) => BlockState} shape */
function fitsNeighbours(blocks, names, shape) {
  /** @param {Vec3} position @param {BlockState} state @param {Cause} by */
  const refit = (position, state, by) => blocks.set(position, shape(position, state), by)
  blocks.define(names, {
    shape,
    placed: ({ position, before, after, by }) => before.name !== after.name && refit(position, after, by),
    neighbourChanged: (position, state, _from, by) => refit(position, state, by),
  })
}

/** It fills two cells, which are placed together and break together.
 * @param {Blocks} blocks @param {Names} names @param {(position: Vec3, state: BlockState) => Placed} otherPart */
function hasTwoParts(blocks, names, otherPart) {
  blocks.define(names, {
    otherPart,
    neighbourChanged(position, state, from, by) {
      const other = otherPart(position, state)
      if (from.equals(other.position) && blocks.get(from).name !== state.name) blocks.destroy(position, by)
    },
  })
}

/** The other half of a door or a tall plant. @param {Vec3} position @param {BlockState} state @returns {Placed} */
function otherHalf(position, state) {
  const lower = state.properties.half === 'lower'
  return { position: position.offset(0, lower ? 1 : -1, 0), state: state.with({ half: lower ? 'upper' : 'lower' }) }
}

module.exports = { fitsNeighbours, hasTwoParts, needsSupport, otherHalf }
