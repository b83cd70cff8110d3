// Land that the bot surveyed on its server, for a rehearsal. Beneath the copy is stone, and beyond it other land.

const fs = require('node:fs')
const { createPalette } = require('./anvil/palette')
const { MIN_Y, emptyDraft, indexOf } = require('./draft')

const FIRST_LETTER = '0'.charCodeAt(0)

/**
 * @typedef {object} Surveyed One chunk, in the form of `bridge/senses/survey.js`.
 * @property {number[]} from
 * @property {number[]} to
 * @property {({name: string, properties: object} | null)[]} palette
 * @property {string} text
 * @property {string} biome
 */

/**
 * @param {import('./draft').Registry} registry @param {string} file @param {import('./draft').Land} beyond
 * @returns {import('./draft').Land}
 */
function copiedLand(registry, file, beyond) {
  /** @type {Surveyed[]} */
  const surveyed = JSON.parse(fs.readFileSync(file, 'utf8'))
  const loaded = surveyed.filter(({ palette }) => palette.length > 1)
  const columns = new Map(loaded.map((column) => [`${column.from[0] >> 4},${column.from[2] >> 4}`, column]))
  const known = createPalette(registry)

  /** @param {Surveyed} column */
  function draftOf({ from, to, palette, text, biome }) {
    const states = palette.map((entry) => {
      const properties = Object.entries(entry?.properties ?? {}).map(([key, value]) => [key, String(value)])
      return known.stateId({ Name: entry?.name ?? 'air', Properties: Object.fromEntries(properties) })
    })
    const draft = emptyDraft()
    draft.biomes.fill(known.biomeId(biome))
    draft.blocks.fill(registry.blocksByName.stone.defaultState, indexOf(0, MIN_Y, 0), indexOf(0, from[1], 0))
    let letter = 0
    for (let x = 0; x < 16; x++) {
      for (let z = 0; z < 16; z++) {
        for (let y = from[1]; y <= to[1]; y++) {
          draft.blocks[indexOf(x, y, z)] = states[text.charCodeAt(letter++) - FIRST_LETTER]
        }
      }
    }
    return draft
  }

  return {
    findSpawn: () => beyond.findSpawn(),
    draft(chunkX, chunkZ) {
      const column = columns.get(`${chunkX},${chunkZ}`)
      return column ? draftOf(column) : beyond.draft(chunkX, chunkZ)
    },
  }
}

module.exports = { copiedLand }
