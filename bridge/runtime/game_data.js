// A version's items, recipes and blocks by name, as Python needs them from minecraft-data.
const { handle } = require('./operations')

/** @typedef {{result: {id: number, count: number}, inShape?: (number | null)[][], ingredients?: number[]}} Variant */

/** @param {{registry: import('minecraft-data').IndexedData}} bot */
function itemData({ registry }) {
  /** @param {number | null | undefined} id */
  const nameOf = (id) => (id ? registry.items[id].name : null)
  const variants = /** @type {Variant[]} */ (Object.values(registry.recipes).flat())
  return {
    version: String(registry.version.minecraftVersion),
    items: Object.fromEntries(registry.itemsArray.map(({ name, stackSize }) => [name, stackSize])),
    foods: registry.foodsArray.map(({ name }) => name),
    tools: Object.fromEntries(
      registry.blocksArray.map(({ name, harvestTools = {} }) => [
        name,
        Object.keys(harvestTools).flatMap((id) => registry.items[Number(id)]?.name ?? []),
      ]),
    ),
    recipes: variants
      .filter(({ result }) => result.id && result.count)
      .map(({ result, inShape, ingredients = [] }) => {
        const width = inShape ? Math.max(...inShape.map((row) => row.length)) : 0
        const cells = inShape?.flatMap((row) => Array.from({ length: width }, (_, column) => row[column]))
        return { result: nameOf(result.id), count: result.count, width, cells: (cells ?? ingredients).map(nameOf) }
      }),
  }
}

/** @param {{registry: import('minecraft-data').IndexedData}} bot */
function blockData({ registry }) {
  const { blocks, shapes } = registry.blockCollisionShapes
  /** @param {(shape: string) => boolean} test Of every state. */
  const shaped = (test) =>
    registry.blocksArray
      .map(({ name }) => name)
      .filter((name) => [blocks[name]].flat().every((id) => test(String(shapes[id]))))
  /** @param {{type: string, num_values: number, values?: unknown[]}} property */
  const valuesOf = ({ type, num_values: count, values }) =>
    type === 'bool' ? ['true', 'false'] : Array.from({ length: count }, (_, index) => String(values?.[index] ?? index))
  const pickaxe = registry.itemsByName.wooden_pickaxe.id
  return {
    properties: Object.fromEntries(
      registry.blocksArray.map(({ name, states = [] }) => [
        name,
        Object.fromEntries(states.map((property) => [property.name, valuesOf(property)])),
      ]),
    ),
    cubes: shaped((shape) => shape === '0,0,0,1,1,1'),
    intangible: shaped((shape) => shape === ''),
    needs_pickaxe: registry.blocksArray.filter((block) => block.harvestTools?.[pickaxe]).map(({ name }) => name),
    items: Object.keys(registry.itemsByName),
    data_version: registry.version.dataVersion ?? 0,
  }
}

handle('VersionQuery', (bot) => bot.version)
handle('ItemDataQuery', itemData)
handle('BlockDataQuery', blockData)
handle('NamesUnlessKnownQuery', ({ registry }, { kind, name }) => {
  const known = kind === 'item' ? registry.itemsByName : registry.blocksByName
  return Object.hasOwn(known, name) ? null : Object.keys(known)
})

module.exports = { itemData, blockData }
