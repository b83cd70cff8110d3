// One grid, crafted several times over. Mineflayer's own craft() can return with nothing made, so it is not used.
const { handle } = require('../runtime/operations')
const { Failure, noRoomFor, verified } = require('../runtime/outcome')
const { unpack, withInventory, withWindow } = require('../windows/opening')

const RESULT = 0

/** @param {import('../runtime/work').Work} work @param {Op.CraftWork} request */
async function run(work, request) {
  /** @param {import('../windows/clicks').Slots} slots */
  const use = (slots) => craft(slots, request)
  if (!request.table) return withInventory(work, use)
  const uses = (/** @type {string} */ name) => request.grid.filter((cell) => cell === name).length * request.crafts
  await unpack(work, Object.fromEntries(request.grid.flatMap((name) => (name ? [[name, uses(name)]] : []))))
  return withWindow(work, request.table, use)
}

/** @param {import('../windows/clicks').Slots} slots @param {Op.CraftWork} request */
async function craft(slots, { table, item, width, grid, crafts }) {
  const cells = grid.map((_, index) => 1 + Math.floor(index / width) * (table ? 3 : 2) + (index % width))
  const before = slots.counts(slots.own)
  for (const [index, ingredient] of grid.entries()) {
    await slots.work.sleep(0)
    if (ingredient && (await slots.move(ingredient, crafts, slots.own, [cells[index]])) < crafts) {
      throw new Failure('missing_ingredients', `I have too few ${ingredient} to hand`)
    }
  }
  const result = slots.at(RESULT)
  if (result?.name !== item) throw new Failure('recipe_rejected', `this server does not make ${item} that way`)
  const over = result.count * crafts - slots.room(slots.carried, result)
  if (over > 0) throw noRoomFor(`${result.count * crafts} ${item}`, Math.ceil(over / result.stackSize))
  // The game repeats the craft by itself. A server that believes a client's prediction makes one for each click.
  for (let made = -1; slots.at(RESULT)?.name === item && made < slots.count(slots.own, item); ) {
    made = slots.count(slots.own, item)
    await slots.takeOut([RESULT])
  }
  await slots.takeOut(cells)

  const after = slots.counts(slots.own)
  /** @param {string} name */
  const gain = (name) => (after[name] ?? 0) - (before[name] ?? 0)
  if (gain(item) <= 0) throw new Failure('rejected_by_server', `the server did not let me take the ${item}`)
  const used = grid.flatMap((name) => (name ? [[name, -gain(name)]] : []))
  /** @type {Record<string, Record<string, number>>} */
  const evidence = { picked_up: { [item]: gain(item) }, spent: Object.fromEntries(used) }
  for (const [name, count] of Object.entries(evidence.spent))
    slots.work.confirm('spent', name, count, { purpose: 'crafting' })
  slots.work.confirm('gained', item, gain(item), { source: 'crafted' })
  return verified('crafted', `crafted ${gain(item)} ${item}`, evidence)
}

handle('CraftWork', run)

module.exports = { run }
