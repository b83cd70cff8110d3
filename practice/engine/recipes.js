// Crafting recipes. minecraft-data lists one variant for each kind of plank, stone or coal, where the game takes any
// mixture, and it lacks the variants for other forms of a log. So variants of one shape are merged, cell by cell.
// Differs from the game: there is no recipe book, and no fireworks, banners or dyed armour.
/** @import { Slots, Stack } from './types' */
const { registry } = require('./registry')

/** @typedef {{result: Stack, width: number, cells: (Set<string> | null)[]}} Recipe a width of 0 means shapeless */

/** @type {Recipe[] | undefined} */
let recipes

/** The items that the game allows where minecraft-data names one.
 * @param {string} name @param {string} result @param {boolean} shapeless */
function alternatives(name, result, shapeless) {
  const dyed = shapeless && /_(wool|bed|carpet)$/.exec(result)?.[0]
  if (dyed && name.endsWith(dyed)) {
    const colours = Object.keys(registry.itemsByName).filter((item) => item.endsWith('_dye'))
    return colours.map((dye) => dye.replace('_dye', dyed)).filter((item) => item !== result)
  }
  if (name === 'coal' && result === 'fire_charge') return ['coal', 'charcoal']
  if (!result.endsWith('_planks')) return [name]
  const forms = [name, name.replace('_log', '_wood').replace('_stem', '_hyphae')]
  return forms.flatMap((form) => [form, `stripped_${form}`]).filter((form) => form in registry.itemsByName)
}

/** Items of one family may be mixed in a recipe that has a variant for each. @param {string} name */
function familyOf(name) {
  if (/_(log|wood|stem|hyphae)$/.test(name)) return 'logs'
  if (/^(cobblestone|cobbled_deepslate|blackstone)$/.test(name)) return 'stones'
  if (/^(char)?coal$/.test(name)) return 'coals'
  if (/^(red_)?sand$/.test(name)) return 'sands'
  return /_(planks|slab)$/.exec(name)?.[1] ?? name
}

/** Cuts the empty rows and columns around a grid. @template Cell @param {(Cell | null)[]} cells @param {number} width */
function trimmed(cells, width) {
  const used = [...cells.keys()].filter((index) => cells[index])
  const columns = used.map((index) => index % width)
  const [left, right] = [Math.min(...columns), Math.max(...columns)]
  const rows = cells.slice(used[0] - (used[0] % width), (Math.floor(Math.max(...used) / width) + 1) * width)
  return { width: right - left + 1, cells: rows.filter((_, index) => index % width >= left && index % width <= right) }
}

function readRecipes() {
  /** @type {Map<string, Recipe>} */
  const merged = new Map()
  /** @type {{result: {id: number, count: number}, inShape?: (number | null)[][], ingredients?: number[]}[]} */
  const variants = /** @type {any} */ (Object.values(registry.recipes).flat())
  for (const { result: made, inShape, ingredients = [] } of variants) {
    if (!made.count) continue
    const result = { name: registry.items[made.id].name, count: made.count }
    const names = (inShape?.flat() ?? ingredients).map((id) => (id ? registry.items[id].name : null))
    const { width, cells } = inShape ? trimmed(names, inShape[0].length) : { width: 0, cells: names }
    const key = JSON.stringify([result, width, cells.map((name) => name && familyOf(name))])
    const recipe = merged.get(key) ?? { result, width, cells: cells.map((name) => (name ? new Set() : null)) }
    merged.set(key, recipe)
    cells.forEach((name, index) => {
      for (const item of name ? alternatives(name, result.name, !width) : []) recipe.cells[index]?.add(item)
    })
  }
  return [...merged.values()]
}

/** @param {Recipe['cells']} wanted @param {Stack[]} stacks @returns {boolean} */
function fitsInAnyOrder([first, ...rest], stacks) {
  if (!first) return stacks.length === 0
  return stacks.some((stack, index) => first.has(stack.name) && fitsInAnyOrder(rest, stacks.toSpliced(index, 1)))
}

/** Two worn tools of one kind make one, with a bonus of a twentieth. @param {Stack[]} stacks @returns {Stack | null} */
function repaired([a, b, ...more]) {
  const durability = b && !more.length && a.name === b.name && registry.itemsByName[a.name].maxDurability
  if (!durability) return null
  const damage = (a.damage ?? 0) + (b.damage ?? 0) - durability - Math.floor(durability / 20)
  return { name: a.name, count: 1, damage: Math.max(damage, 0) }
}

/** What a grid makes. @param {Slots} grid @param {number} gridWidth @returns {Stack | null} */
function resultOf(grid, gridWidth) {
  const stacks = grid.filter((stack) => stack !== null)
  if (!stacks.length) return null
  recipes ??= readRecipes()
  const { width, cells } = trimmed(grid, gridWidth)
  const mirrored = cells.map((_, index) => cells[index + width - 1 - 2 * (index % width)])
  /** @param {Recipe} recipe @param {Slots} laid */
  const fits = (recipe, laid) =>
    recipe.width === width &&
    recipe.cells.length === laid.length &&
    laid.every((stack, index) => (stack ? recipe.cells[index]?.has(stack.name) : !recipe.cells[index]))
  const found = recipes.find((recipe) =>
    recipe.width ? fits(recipe, cells) || fits(recipe, mirrored) : fitsInAnyOrder(recipe.cells, stacks),
  )
  return found?.result ?? repaired(stacks)
}

/** What stays in the grid when an ingredient is used up. @param {Stack} stack @returns {Stack | null} */
function leftoverOf({ name }) {
  if (/^(milk|water|lava)_bucket$/.test(name)) return { name: 'bucket', count: 1 }
  return name === 'honey_bottle' ? { name: 'glass_bottle', count: 1 } : null
}

module.exports = { leftoverOf, resultOf }
