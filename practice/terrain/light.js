// Sky light and block light for one chunk. Light does not cross into its neighbours.

const { HEIGHT, LAYER, SECTION_BLOCKS } = require('./draft')

const FULL = 15

/**
 * @typedef {(Buffer | null)[]} Nibbles One entry a section from the bottom; null where it is wholly dark.
 * @typedef {(blocks: Uint16Array, sections: number) => {sky: Nibbles, block: Nibbles}} Lighter
 */

const levels = new Uint8Array(HEIGHT * LAYER)

/** @param {number} sections @returns {Nibbles} */
function levelsAsNibbles(sections) {
  const words = new Uint32Array(levels.buffer)
  return Array.from({ length: sections }, (_, section) => {
    const start = section * SECTION_BLOCKS
    let word = start / 4
    const end = word + SECTION_BLOCKS / 4
    while (word < end && words[word] === 0) word++
    if (word === end) return null
    const nibbles = Buffer.allocUnsafe(SECTION_BLOCKS / 2)
    for (let i = 0; i < nibbles.length; i++) nibbles[i] = levels[start + 2 * i] | (levels[start + 2 * i + 1] << 4)
    return nibbles
  })
}

/** @param {import('./draft').Registry} registry @returns {Lighter} lights the lowest `sections` of a chunk */
function createLighter(registry) {
  const opacity = new Uint8Array(1 << 16)
  const glow = new Uint8Array(1 << 16)
  for (const { minStateId = 0, maxStateId = 0, filterLight, emitLight } of registry.blocksArray) {
    opacity.fill(filterLight, minStateId, maxStateId + 1)
    glow.fill(emitLight, minStateId, maxStateId + 1)
  }

  /** @param {Uint16Array} blocks @param {number[]} queue lit cells @param {number} end */
  function spread(blocks, queue, end) {
    /** @param {number} cell @param {number} from */
    const reach = (cell, from) => {
      const level = from - (opacity[blocks[cell]] || 1)
      if (level <= levels[cell]) return
      levels[cell] = level
      if (level > 1) queue.push(cell)
    }
    for (let next = 0; next < queue.length; next++) {
      const cell = queue[next]
      const level = levels[cell]
      if ((cell & 15) > 0) reach(cell - 1, level)
      if ((cell & 15) < 15) reach(cell + 1, level)
      if ((cell & 240) > 0) reach(cell - 16, level)
      if ((cell & 240) < 240) reach(cell + 16, level)
      if (cell >= LAYER) reach(cell - LAYER, level)
      if (cell + LAYER < end) reach(cell + LAYER, level)
    }
  }

  /** Lights what sees the sky. @param {Uint16Array} blocks @param {number} end @returns {number[]} cells beside shade */
  function shineDown(blocks, end) {
    const lowestLit = []
    let highestShade = 0
    for (let column = 0; column < LAYER; column++) {
      let cell = end - LAYER + column
      for (; cell >= 0 && opacity[blocks[cell]] === 0; cell -= LAYER) levels[cell] = FULL
      lowestLit.push(cell + LAYER)
      highestShade = Math.max(highestShade, cell)
    }
    const edge = []
    const limit = Math.min(end, (highestShade | (LAYER - 1)) + LAYER + 1)
    for (const lowest of lowestLit) for (let cell = lowest; cell < limit; cell += LAYER) edge.push(cell)
    return edge
  }

  return (blocks, sections) => {
    const end = sections * SECTION_BLOCKS
    levels.fill(0, 0, end)
    spread(blocks, shineDown(blocks, end), end)
    const sky = levelsAsNibbles(sections)

    levels.fill(0, 0, end)
    const lamps = []
    for (let cell = 0; cell < end; cell++) {
      if (glow[blocks[cell]] === 0) continue
      levels[cell] = glow[blocks[cell]]
      lamps.push(cell)
    }
    spread(blocks, lamps, end)
    return { sky, block: levelsAsNibbles(sections) }
  }
}

module.exports = { createLighter }
