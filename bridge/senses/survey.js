// What stands around a block, as plain facts. Python decides what they mean.
const { Vec3 } = require('vec3')
const { is, isBystander } = require('../runtime/facts')
const { handle } = require('../runtime/operations')
const { rounded } = require('../runtime/outcome')
const { isDecoy, rockAt } = require('./anti_xray')
const { showUnseen } = require('./chunks')
const { reportChanges } = require('./events')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {Op.SurveyQuery['boxes'][number]} Box */

const FIRST_LETTER = '0'.charCodeAt(0)
// As far as the corners of the widest survey.
const ENTITIES_WITHIN = 48

/**
 * Each box becomes a text with one letter a cell, y running fastest and then z. A letter stands for an entry of the
 * palette, whose first entry means that the chunk is not loaded. Anti-xray's false blocks are given as `hidden` rock.
 * @param {Bot} bot @param {Op.SurveyQuery} request
 */
function survey(bot, { at, boxes }) {
  // What Python remembers must be as new as what it is about to see.
  reportChanges(bot)
  showUnseen(bot, boxes)
  /** @type {({name: string, solid: boolean, properties: object, hidden?: boolean} | null)[]} */
  const palette = [null]
  /** By state, or by the name of hidden rock. @type {Map<number | string, number>} */
  const entries = new Map()
  /** @param {number} state @param {Vec3} position */
  function addEntry(state, position) {
    const block = bot.blockAt(position, false)
    const solid = block?.boundingBox === 'block' && !is('flimsy', block.name)
    entries.set(state, palette.length)
    return palette.push({ name: block?.name || 'unknown', solid, properties: block?.getProperties() ?? {} }) - 1
  }
  /** @param {string} name */
  function addHidden(name) {
    entries.set(name, palette.length)
    return palette.push({ name, solid: true, properties: {}, hidden: true }) - 1
  }
  /** @param {number} state @param {Vec3} cell */
  function entryOf(state, cell) {
    if (isDecoy(bot, cell, state)) return entries.get(rockAt(cell.y)) ?? addHidden(rockAt(cell.y))
    return entries.get(state) ?? addEntry(state, cell.clone())
  }

  const texts = boxes.map(({ from, to }) => {
    let text = ''
    for (let x = from[0]; x <= to[0]; x++) {
      for (let z = from[2]; z <= to[2]; z++) {
        const column = bot.world.getColumn(x >> 4, z >> 4)
        const inColumn = new Vec3(x & 15, 0, z & 15)
        const cell = new Vec3(x, 0, z)
        const letters = []
        for (inColumn.y = from[1]; inColumn.y <= to[1]; inColumn.y++) {
          cell.y = inColumn.y
          letters.push(FIRST_LETTER + (column ? entryOf(column.getBlockStateId(inColumn), cell) : 0))
        }
        text += String.fromCharCode(...letters)
      }
    }
    return text
  })

  const centre = new Vec3(...at)
  const entities = Object.values(bot.entities)
    .filter((entity) => entity !== bot.entity && entity.position.distanceTo(centre) <= ENTITIES_WITHIN)
    .map((entity) => ({
      name: entity.name ?? 'unknown',
      position: rounded(entity.position),
      width: entity.width || 0.6,
      height: entity.height || 1.8,
      spared: isBystander(entity),
    }))
  const biome = bot.registry.biomes[bot.world.getBiome(centre)]?.name.replace('minecraft:', '') ?? ''
  return { dimension: bot.game.dimension, biome, palette, boxes: texts, entities }
}

handle('SurveyQuery', survey)
