// How fast a block breaks, as the game works it out. Mineflayer's digTime throws at any enchantment since 1.20.5.
const { is } = require('../runtime/facts')
const { eyesOf } = require('../runtime/geometry')
const { levelOf } = require('./stacks')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-block').Block} Block */
/** @typedef {import('prismarine-item').Item | null | undefined} Tool */

const HELMET = 5
/** By level. */
const FATIGUE = [1, 0.3, 0.09, 0.0027, 0.00081]

/** The share of the block that a tick of digging breaks, by the tool alone. @param {Bot} bot @param {Block} block @param {Tool} tool */
function toolRate(bot, block, tool) {
  // minecraft-data names a tool tier as the material of ores, which loses the pickaxe's speed.
  const material = block.material?.replace(/incorrect_for_\w+/, 'mineable/pickaxe') ?? ''
  const speed = (tool && bot.registry.materials[material]?.[tool.type]) || 1
  const efficiency = speed > 1 ? levelOf(bot, tool, 'efficiency') : 0
  const harvests = block.canHarvest(tool?.type ?? null)
  return (speed + (efficiency && efficiency ** 2 + 1)) / block.hardness / (harvests ? 30 : 100)
}

/** The same with what is in its hand, as it stands now. At 1 or more the block breaks at once. @param {Bot} bot @param {Block} block */
function digRate(bot, block) {
  if (bot.game.gameMode === 'creative') return 1
  /** @param {string} name */
  const effect = (name) => (bot.entity.effects[bot.registry.effectsByName[name].id]?.amplifier ?? -1) + 1
  const haste = 1 + 0.2 * Math.max(effect('Haste'), effect('ConduitPower'))
  const fatigue = FATIGUE[effect('MiningFatigue')] ?? FATIGUE[4]
  const atEyes = bot.blockAt(eyesOf(bot), false)
  const isSubmerged = is('water', atEyes?.name) || atEyes?.isWaterlogged
  const water = isSubmerged && !levelOf(bot, bot.inventory.slots[HELMET], 'aqua_affinity') ? 0.2 : 1
  return toolRate(bot, block, bot.heldItem) * haste * fatigue * water * (bot.entity.onGround ? 1 : 0.2)
}

/** How long the share that is `left` will take. @param {number} rate */
const ticksAt = (rate, left = 1) => Math.max(0, Math.ceil(left / rate - 1e-9))

/** 0 for a block that breaks at once. @param {Bot} bot @param {Block} block */
function digTicks(bot, block) {
  const rate = digRate(bot, block)
  return rate >= 1 ? 0 : ticksAt(rate)
}

module.exports = { digRate, digTicks, ticksAt, toolRate }
