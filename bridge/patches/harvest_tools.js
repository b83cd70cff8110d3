// At 1.16 and 1.16.1 minecraft-data gives blocks the wrong netherite tool or none: stone yields to the axe, and iron ore
// to no netherite at all. Retired by a minecraft-data that lists them rightly; there is no upstream report.

/** @typedef {{harvestTools?: Record<string, boolean>}} Block */

function mendHarvestTools() {
  const versions = require('minecraft-data/data.js').pc
  for (const version of ['1.16', '1.16.1']) {
    versions[version] = new Proxy(versions[version], {
      get: (tables, table) => (table === 'blocks' ? fixed(tables.blocks, tables.items) : tables[table]),
    })
  }
}

/** Netherite harvests whatever diamond does. @param {Block[]} blocks @param {{id: number, name: string}[]} items */
function fixed(blocks, items) {
  const names = new Map(items.map(({ id, name }) => [String(id), name]))
  const ids = new Map(items.map(({ id, name }) => [name, id]))
  return blocks.map((block) => {
    if (!block.harvestTools) return block
    const listed = Object.keys(block.harvestTools).flatMap((id) => names.get(id) ?? [])
    const tools = listed
      .filter((name) => !name.startsWith('netherite_'))
      .flatMap((name) => [name, name.replace('diamond_', 'netherite_')])
    return { ...block, harvestTools: Object.fromEntries(tools.map((name) => [ids.get(name), true])) }
  })
}

module.exports = { mendHarvestTools }
