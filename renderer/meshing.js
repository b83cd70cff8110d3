// Turns scenery into triangles with prismarine-viewer's mesher, which is given only the blocks that might be seen.
const { inflateSync } = require('node:zlib')
const { getSectionGeometry } = require('prismarine-viewer/viewer/lib/models')
const { loadModels, modelName } = require('./models')

/** @typedef {import('./scenery').Scenery} Scenery */
/** @typedef {import('./scenery').Point} Point */

// The scenery is laid in a cube of this side, with the camera's section in the middle. That also lifts it above y 0,
// below which the viewer draws nothing.
const SIDE = 144
const MIDDLE = 64
const STEPS = [1, -1, SIDE, -SIDE, SIDE * SIDE, -SIDE * SIDE]
// Tangents of half the field of view, and blocks of margin around it.
const [HALF_WIDE, HALF_HIGH, MARGIN] = [1.12, 0.7, 2.5]
const FLOATS_A_CORNER = 8

const models = loadModels()

/** @param {number} x @param {number} y @param {number} z */
const indexOf = (x, y, z) => (y * SIDE + z) * SIDE + x

/** @param {Scenery} scenery @param {Point} origin */
function layOut({ sections }, origin) {
  const cells = new Uint16Array(SIDE ** 3)
  for (const { x, y, z, cells: packed } of sections) {
    const section = new Uint16Array(Uint8Array.from(inflateSync(Buffer.from(packed, 'base64'))).buffer)
    for (let row = 0; row < 256; row++) {
      const start = indexOf(16 * x - origin.x, 16 * y - origin.y + (row >> 4), 16 * z - origin.z + (row & 15))
      cells.set(section.subarray(16 * row, 16 * row + 16), start)
    }
  }
  return cells
}

/**
 * Floods from the eye through all that is not opaque, within the field of view.
 * @param {Scenery} scenery @param {Uint16Array} cells @param {Point} eye
 */
function findExposed({ palette, camera: { yaw, pitch }, range }, cells, eye) {
  const opaque = palette.map(({ cube, transparent }) => cube && !transparent)
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)]
  const exposed = new Uint8Array(SIDE ** 3)
  const open = [indexOf(Math.floor(eye.x), Math.floor(eye.y), Math.floor(eye.z))]
  for (const index of open) {
    const x = (index % SIDE) + 0.5 - eye.x
    const y = Math.floor(index / SIDE / SIDE) + 0.5 - eye.y
    const z = (Math.floor(index / SIDE) % SIDE) + 0.5 - eye.z
    const level = -x * sinYaw - z * cosYaw
    const depth = level * cosPitch + y * sinPitch
    if (Math.abs(x * cosYaw - z * sinYaw) > depth * HALF_WIDE + MARGIN) continue
    if (Math.abs(y * cosPitch - level * sinPitch) > depth * HALF_HIGH + MARGIN) continue
    if (x * x + y * y + z * z > range * range) continue
    for (const step of STEPS) {
      if (exposed[index + step]) continue
      exposed[index + step] = 1
      if (!opaque[cells[index + step]]) open.push(index + step)
    }
  }
  return exposed
}

/** What the mesher asks of a world. @param {Scenery} scenery @param {Uint16Array} cells @param {Uint8Array} exposed */
function worldOf({ palette, biome }, cells, exposed) {
  const names = palette.map(({ name }) => name)
  // The mesher draws a block's `variant`, and looks that up unless it is set.
  const [hidden, shown] = [[], undefined].map((variant) =>
    palette.map(({ name, properties, cube, transparent }) => ({
      name: modelName(name),
      type: names.indexOf(name),
      metadata: Number(properties.level ?? 0),
      isCube: cube,
      transparent,
      biome: { name: biome },
      getProperties: () => properties,
      position: { x: 0, y: 0, z: 0 },
      variant,
    })),
  )
  return {
    /** @param {Point} position */
    getBlock(position) {
      const index = indexOf(Math.round(position.x), Math.round(position.y), Math.round(position.z))
      const block = (exposed[index] ? shown : hidden)[cells[index]]
      if (block) block.position = position
      return block
    },
  }
}

/**
 * Quads of four corners, each x, y, z, u, v, red, green, blue, with the eye at the origin. Solid ones come first, and
 * within each kind the far sections, so that what can be seen through blends with what is behind it.
 * @param {Scenery} scenery
 */
function mesh(scenery) {
  const world = scenery.camera.eye
  const [x, y, z] = [world.x, world.y, world.z].map((axis) => 16 * Math.floor(axis / 16) - MIDDLE)
  const eye = { x: world.x - x, y: world.y - y, z: world.z - z }
  const cells = layOut(scenery, { x, y, z })
  const exposed = findExposed(scenery, cells, eye)
  const blocks = worldOf(scenery, cells, exposed)
  /** @param {number[]} corner */
  const distance = ([x, y, z]) => Math.hypot(x + 8 - eye.x, y + 8 - eye.y, z + 8 - eye.z)
  /** @param {number[]} corner */
  function isInSight([x, y, z]) {
    for (let cell = 0; cell < 4096; cell++) {
      const index = indexOf(x + (cell & 15), y + (cell >> 8), z + ((cell >> 4) & 15))
      if (exposed[index] && cells[index]) return true
    }
    return false
  }
  const parts = scenery.sections
    .map((section) => [16 * section.x - x, 16 * section.y - y, 16 * section.z - z])
    .filter(isInSight)
    .sort((a, b) => distance(b) - distance(a))
    .map(([x, y, z]) => getSectionGeometry(x, y, z, blocks, models))
  return pack(parts, eye)
}

/** @param {any[]} parts @param {Point} eye */
function pack(parts, eye) {
  const corners = new Float32Array(parts.reduce((sum, part) => sum + part.positions.length / 3, 0) * FLOATS_A_CORNER)
  let [filled, solidQuads] = [0, 0]
  for (const liquid of [false, true]) {
    for (const { sx, sy, sz, positions, normals, uvs, colors, indices } of parts) {
      // Liquids are last in a section, and have two faces to a quad.
      const all = positions.length / 3
      const solid = 2 * all - (indices.length / 6) * 4
      if (!liquid) solidQuads += solid / 4
      for (let corner = liquid ? solid : 0; corner < (liquid ? all : solid); corner++) {
        const at = 3 * corner
        // The game's own shading of a face by its direction.
        const light = liquid ? 1 : 0.75 + 0.25 * normals[at + 1] - 0.12 * Math.abs(normals[at])
        corners[filled++] = sx + positions[at] - eye.x
        corners[filled++] = sy + positions[at + 1] - eye.y
        corners[filled++] = sz + positions[at + 2] - eye.z
        corners[filled++] = uvs[2 * corner]
        corners[filled++] = uvs[2 * corner + 1]
        for (let channel = 0; channel < 3; channel++) corners[filled++] = colors[at + channel] * light
      }
    }
  }
  return { corners, solidQuads }
}

module.exports = { mesh }
