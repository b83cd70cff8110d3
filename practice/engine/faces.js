/** @import { Face } from './types' */
const { Vec3 } = require('vec3')

/** In the order of the protocol's numbers. @type {Face[]} */
const FACES = ['down', 'up', 'north', 'south', 'west', 'east']
/** Clockwise from a yaw of 0. @type {Face[]} */
const SIDES = ['south', 'west', 'north', 'east']

/** @type {Record<Face, Vec3>} */
const STEP = {
  down: new Vec3(0, -1, 0),
  up: new Vec3(0, 1, 0),
  north: new Vec3(0, 0, -1),
  south: new Vec3(0, 0, 1),
  west: new Vec3(-1, 0, 0),
  east: new Vec3(1, 0, 0),
}

/** @param {Face} face */
const opposite = (face) => FACES[FACES.indexOf(face) ^ 1]
/** @param {Face} side */
const clockwise = (side) => SIDES[(SIDES.indexOf(side) + 1) % 4]
/** @param {number} yaw in degrees */
const sideOfYaw = (yaw) => SIDES[Math.floor(yaw / 90 + 0.5) & 3]
/** @param {Face} side */
const anticlockwise = (side) => opposite(clockwise(side))
/** @param {Face} face */
const axisOf = (face) => 'yzx'[FACES.indexOf(face) >> 1]
/** @param {Face} face */
const isSide = (face) => axisOf(face) !== 'y'
/** @param {import('./states').BlockState} state */
const facingOf = (state) => /** @type {Face} */ (state.properties.facing)
/** The six directions, by how nearly they follow a vector. @param {Vec3} vector */
const facesAlong = (vector) => FACES.toSorted((a, b) => STEP[b].dot(vector) - STEP[a].dot(vector))

module.exports = {
  FACES,
  SIDES,
  STEP,
  anticlockwise,
  axisOf,
  clockwise,
  facesAlong,
  facingOf,
  isSide,
  opposite,
  sideOfYaw,
}
