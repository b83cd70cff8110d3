// The game's tags. flying-squid ships a recording from 1.21.1, whose numbers are wrong for 1.21.4,
// so its entries are carried over by name.
const fs = require('node:fs')
const { registry } = require('./registry')

/** @typedef {{tagType: string, tags: {tagName: string, entries: number[]}[]}} TagList */
/** @typedef {{id: number, name: string}} Entry */

const SAME_NUMBERS = ['fluid', 'enchantment', 'banner_pattern', 'painting_variant']
const NEWER_DAMAGE_TYPES = ['ender_pearl', 'mace_smash']

/** @param {string} file */
const readJson = (file) => JSON.parse(fs.readFileSync(require.resolve(file), 'utf8'))
/** @param {string} id */
const bare = (id) => id.replace('minecraft:', '')

/** @param {string} table @returns {Entry[]} */
function recordedEntries(table) {
  const data = 'minecraft-data/minecraft-data/data'
  return readJson(`${data}/${readJson(`${data}/dataPaths.json`).pc['1.21.1'][table]}/${table}.json`)
}

/** Entries as they were numbered in the recording, and as they are now. @returns {Record<string, [Entry[], Entry[]]>} */
function numberings() {
  /** @type {string[]} */
  const damageTypes = /** @type {any} */ (registry.loginPacket).dimensionCodec['minecraft:damage_type'].entries.map(
    (/** @type {{key: string}} */ { key }) => bare(key),
  )
  const numbered = (/** @type {string[]} */ names) => names.map((name, id) => ({ id, name }))
  return {
    block: [recordedEntries('blocks'), registry.blocksArray],
    item: [recordedEntries('items'), registry.itemsArray],
    entity_type: [recordedEntries('entities'), registry.entitiesArray],
    'worldgen/biome': [recordedEntries('biomes'), registry.biomesArray],
    damage_type: [numbered(damageTypes.filter((name) => !NEWER_DAMAGE_TYPES.includes(name))), numbered(damageTypes)],
  }
}

/** The older entry whose tags a new one shares. @param {string} name */
const olderEquivalent = (name) =>
  name.replace('pale_oak', 'birch').replace('resin_brick', 'mud_brick').replace('pale_moss', 'moss')

function readTags() {
  /** @type {Map<string, Set<string>>} */
  const members = new Map()
  const known = numberings()
  /** @type {TagList[]} */
  const recording = readJson('flying-squid/src/lib/plugins/loginTags.json').tags
  const lists = recording.flatMap(({ tagType, tags }) => {
    const kind = bare(tagType)
    if (!known[kind]) return SAME_NUMBERS.includes(kind) ? [{ tagType, tags }] : []
    const oldNames = new Map(known[kind][0].map(({ id, name }) => [id, name]))
    const entries = known[kind][1].map(({ id, name }) => ({ id, name, twin: olderEquivalent(name) }))
    const renumbered = tags.map(({ tagName, entries: ids }) => {
      const names = new Set(ids.map((id) => oldNames.get(id)))
      const found = entries.filter(({ name, twin }) => names.has(tagName.includes('birch') ? name : twin))
      members.set(`${kind} ${bare(tagName)}`, new Set(found.map(({ name }) => name)))
      return { tagName, entries: found.map(({ id }) => id) }
    })
    return [{ tagType, tags: renumbered }]
  })
  return { members, lists }
}

const { members, lists: TAG_LISTS } = readTags()

/** @param {'block' | 'item' | 'entity_type' | 'damage_type'} kind @param {string} name @param {string} tag such as 'logs' */
function hasTag(kind, name, tag) {
  const names = members.get(`${kind} ${tag}`)
  if (!names) throw new Error(`There is no ${kind} tag called ${tag}`)
  return names.has(name)
}

module.exports = { TAG_LISTS, hasTag }
