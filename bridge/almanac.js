// A version's items, tools and recipes by name, from which Python makes its almanac.

/** @typedef {{result: {id: number, count: number}, inShape?: (number | null)[][], ingredients?: number[]}} Variant */

/** @param {{registry: import('minecraft-data').IndexedData}} bot */
function almanac({ registry }) {
  /** @param {number | null | undefined} id */
  const nameOf = (id) => (id ? registry.items[id].name : null)
  const variants = /** @type {Variant[]} */ (Object.values(registry.recipes).flat())
  return {
    version: registry.version.minecraftVersion,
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

module.exports = { almanac }
