// A version's blocks, from which Python makes its catalogue.

/** @param {{registry: import('minecraft-data').IndexedData}} bot */
function catalogue({ registry }) {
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

module.exports = { catalogue }
