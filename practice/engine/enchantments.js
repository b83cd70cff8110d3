// What enchantments do to digging, drops and wear.
// Differs from the game: Fortune works only on ore and gravel.
/** @import { Stack } from './types' */
const { registry } = require('./registry')

const KEPT_BY_SILK_TOUCH =
  /^(stone|deepslate|grass_block|podzol|mycelium|gravel|clay|snow_block|melon|bookshelf|glowstone|sea_lantern|cobweb|ender_chest|(soul_)?campfire)$|_(ore|leaves|nylium|mushroom_block)$|glass(_pane)?$|^(packed_|blue_)?ice$/
/** By level of Fortune. */
const FLINT_CHANCE = [1 / 10, 1 / 7, 1 / 4, 1]

/** @param {Stack | null | undefined} stack @param {string} enchantment */
const levelOf = (stack, enchantment) => stack?.enchantments?.[enchantment] ?? 0

/** @param {string} block @param {Stack | null} tool */
const dropsWhole = (block, tool) =>
  levelOf(tool, 'silk_touch') > 0 && KEPT_BY_SILK_TOUCH.test(block) && block in registry.itemsByName

/** @param {Stack | null} tool */
const flintChance = (tool) => FLINT_CHANCE[levelOf(tool, 'fortune')] ?? 1

/** @param {string} block @param {number} count @param {Stack | null} tool @param {() => number} random */
function withFortune(block, count, tool, random) {
  const level = levelOf(tool, 'fortune')
  if (!level || !block.endsWith('_ore')) return count
  if (block.endsWith('redstone_ore')) return count + Math.floor(random() * (level + 1))
  return count * Math.max(1, Math.floor(random() * (level + 2)))
}

/** How much of some wear Unbreaking lets through. @param {Stack} stack @param {number} amount @param {boolean} isArmour @param {() => number} random */
function afterUnbreaking(stack, amount, isArmour, random) {
  const level = levelOf(stack, 'unbreaking')
  const chance = isArmour ? 0.6 + 0.4 / (level + 1) : 1 / (level + 1)
  return level ? Array.from({ length: amount }).filter(() => random() < chance).length : amount
}

module.exports = { afterUnbreaking, dropsWhole, flintChance, levelOf, withFortune }
