// The light that plants ask for. The sky is tried first, since that costs almost nothing in the open.
/** @import { Vec3 } from 'vec3' */
/** @import { World } from '../../engine/world' */
const { lightOf, skyDarkness } = require('../../engine/light')

const TO_GROW = 9

/** The open sky counts in full, even at night, unless `darkness` is given.
 * @param {World} world @param {Vec3} cell */
function hasLight(world, cell, level = TO_GROW, darkness = 0) {
  return lightOf(world, cell, 'sky') - darkness >= level || lightOf(world, cell, 'block') >= level
}

/** Saplings and grass rest at night, unless something lights them. @param {World} world @param {Vec3} cell */
const isLitNow = (world, cell) => hasLight(world, cell, TO_GROW, skyDarkness(world))

module.exports = { hasLight, isLitNow }
