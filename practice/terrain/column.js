// Turns drafts and saved bytes into lit prismarine-chunk columns.

const { HEIGHT, LAYER, MIN_Y, SECTIONS, SECTION_BLOCKS } = require('./draft')
const { createLighter } = require('./light')
const { packSections } = require('./packing')

/**
 * @typedef {import('prismarine-chunk').PCChunk & {blockEntities: Record<string, unknown>}} Column
 * @typedef {{sections: Buffer, blockEntities: Record<string, unknown>}} ColumnDump
 * @typedef {{data: Uint32Array} | null} LightSection
 */

/** @param {Uint16Array} blocks @returns {number} how many sections it takes to hold all but the air on top */
function countUsedSections(blocks) {
  const pairs = new Uint32Array(blocks.buffer)
  let last = pairs.length - 1
  while (last >= 0 && pairs[last] === 0) last--
  return Math.ceil(((last + 1) * 2) / SECTION_BLOCKS)
}

/** @param {LightSection[]} sections */
function lightBytes(sections) {
  return sections.flatMap((section) => (section ? [new Uint8Array(section.data.buffer)] : []))
}

/** @param {import('./draft').Registry} registry */
function createColumns(registry) {
  // The library's types leave out the light fields of columns since 1.18.
  const Base = /** @type {(registry: unknown) => any} */ (/** @type {unknown} */ (require('prismarine-chunk')))(
    registry,
  )
  const lighter = createLighter(registry)

  /** @param {Uint16Array} blocks @param {number} usedSections */
  function lightOf(blocks, usedSections) {
    const sections = Math.min(SECTIONS, usedSections + 1)
    return { sections, ...lighter(blocks, sections) }
  }

  class LitColumn extends Base {
    /** As in the game, no light is stored above this height: it is all open sky. */
    openSkyY = MIN_Y
    lightIsStale = false

    /** @param {import('./draft').Point} position @param {number} stateId */
    setBlockStateId(position, stateId) {
      super.setBlockStateId(position, stateId)
      this.lightIsStale = true
    }

    relight() {
      const blocks = new Uint16Array(HEIGHT * LAYER)
      for (const [number, section] of this.sections.entries()) {
        if (section.isEmpty()) continue
        for (let i = 0; i < SECTION_BLOCKS; i++) blocks[number * SECTION_BLOCKS + i] = section.data.get(i)
      }
      for (const mask of [this.skyLightMask, this.emptySkyLightMask, this.blockLightMask]) mask.data.fill(0)
      for (const sections of [this.skyLightSections, this.blockLightSections]) sections.fill(null)
      this.light(lightOf(blocks, countUsedSections(blocks)))
      this.lightIsStale = false
    }

    /** @param {ReturnType<typeof lightOf>} light */
    light({ sections, sky, block }) {
      for (let section = 0; section < sections; section++) {
        if (sky[section]) this._loadSkyLightNibbles(section + MIN_Y / 16, sky[section])
        else this.emptySkyLightMask.set(section + 1, 1)
        if (block[section]) this._loadBlockLightNibbles(section + MIN_Y / 16, block[section])
      }
      this.openSkyY = MIN_Y + sections * 16
    }

    /** @param {import('./draft').Point} position */
    getSkyLight(position) {
      return position.y >= this.openSkyY ? 15 : super.getSkyLight(position)
    }

    /** The library writes light as big-endian longs, which a real client would show mirrored. */
    dumpLight() {
      if (this.lightIsStale) this.relight()
      return {
        skyLight: lightBytes(this.skyLightSections),
        blockLight: lightBytes(this.blockLightSections),
        skyLightMask: this.skyLightMask.toLongArray(),
        blockLightMask: this.blockLightMask.toLongArray(),
        emptySkyLightMask: this.emptySkyLightMask.toLongArray(),
        emptyBlockLightMask: this.emptyBlockLightMask.toLongArray(),
      }
    }
  }

  /** @param {ColumnDump} dump @returns {any} */
  function unlit({ sections, blockEntities }) {
    const column = new LitColumn()
    column.load(sections)
    column.blockEntities = blockEntities
    return column
  }

  return {
    /** Packs and lights a draft once, for any number of columns.
     * @param {import('./draft').Draft} draft @returns {() => Column} */
    mould(draft) {
      const used = countUsedSections(draft.blocks)
      const [sections, light] = [packSections(draft, used), lightOf(draft.blocks, used)]
      return () => {
        const column = unlit({ sections, blockEntities: { ...draft.blockEntities } })
        column.light(light)
        return column
      }
    },

    /** @param {ColumnDump} dump @returns {Column} */
    fromDump(dump) {
      const column = unlit(dump)
      column.relight()
      return column
    },
  }
}

module.exports = { createColumns }
