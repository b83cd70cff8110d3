// Which tool to dig with, so that good ones are not worn out on rubble.
const { Failure } = require('../outcome')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-item').Item} Item */

const TOOL = /_(pickaxe|axe|shovel)$/
const CHEAP = /^(wooden|stone)_/
/** Uses of a good tool that are kept for what only it can dig. */
const KEPT_USES = 32

/** @param {Bot} bot @param {Item} item */
const usesLeft = (bot, item) => (bot.registry.items[item.type].maxDurability ?? 0) - (item.durabilityUsed ?? 0)

/**
 * Undefined for the bare hand. With `anyhow` it digs even where nothing will drop.
 * @param {Bot} bot @param {import('prismarine-block').Block} block @param {boolean} anyhow @returns {Item | undefined}
 */
function toolFor(bot, block, anyhow) {
  /** @param {Item | undefined} item */
  const time = (item) => block.digTime(item?.type ?? null, false, false, false, [], [])
  const tools = bot.inventory.items().filter((item) => TOOL.test(item.name) && block.canHarvest(item.type))
  const useful = tools.filter((item) => time(item) < time(undefined))
  const isNeeded = !Object.keys(block.harvestTools ?? {}).some((id) => CHEAP.test(bot.registry.items[Number(id)].name))
  const choices = [
    useful.filter((item) => /^(stone|diamond|netherite)_/.test(item.name) && usesLeft(bot, item) > KEPT_USES),
    useful.filter((item) => item.name.startsWith('stone_')),
    useful.filter((item) => CHEAP.test(item.name)),
    useful.filter((item) => usesLeft(bot, item) > KEPT_USES),
    block.harvestTools && (isNeeded || anyhow || block.name.endsWith('_ore')) ? tools : [],
  ]
  const choice = choices.find((each) => each.length)
  if (choice) return choice.sort((a, b) => time(a) - time(b) || usesLeft(bot, a) - usesLeft(bot, b))[0]
  if (!block.harvestTools || anyhow || block.hardness < 0.5) return undefined
  throw new Failure('missing_tool', `I have no tool to spare for ${block.name}`)
}

/** A sword or a hoe in hand would wear, and shears would change what drops. @param {import('../work').Work} work @param {Item | undefined} tool */
async function takeUp(work, tool) {
  const { bot } = work
  /** @param {Item | null | undefined} item */
  const wears = (item) => Boolean(item && bot.registry.items[item.type].maxDurability)
  if (tool) return tool.slot === bot.heldItem?.slot ? undefined : work.wait(bot.equip(tool, 'hand'))
  if (!wears(bot.heldItem)) return
  const inHotbar = bot.inventory.slots.slice(36, 45).findIndex((item) => !wears(item))
  if (inHotbar >= 0) return bot.setQuickBarSlot(inHotbar)
  const plain = bot.inventory.items().find((item) => !wears(item))
  if (plain) await work.wait(bot.equip(plain, 'hand'))
}

/** @param {Bot} bot */
function kit(bot) {
  /** @type {Record<string, number>} */
  const uses = {}
  for (const item of bot.inventory.items()) {
    if (TOOL.test(item.name)) uses[item.name] = (uses[item.name] ?? 0) + usesLeft(bot, item)
  }
  return { free_slots: bot.inventory.emptySlotCount(), uses }
}

module.exports = { kit, takeUp, toolFor, usesLeft }
