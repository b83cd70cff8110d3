const { Failure, verified } = require('../outcome')
const { OFF_HAND, choicesOf, equip, wornIn } = require('../survival/gear')

/** @param {import('../work').Work} work @param {{item: string, hand: 'main' | 'off' | null}} request */
async function run(work, { item, hand }) {
  const { bot } = work
  const wanted = hand === 'off' ? OFF_HAND : hand === 'main' ? undefined : wornIn(item)
  const there = wanted === undefined ? bot.heldItem : bot.inventory.slots[wanted]
  const stack = [there, ...bot.inventory.items(), ...bot.inventory.slots.slice(1)].find((each) => each?.name === item)
  if (!stack) throw new Failure('missing_item', `I have no ${item}`)
  const slot = await equip(work, stack, wanted)
  choicesOf(bot).set(wanted ?? 'hand', item)
  const did =
    wanted === undefined ? `took ${item} in hand` : slot === OFF_HAND ? `took ${item} in my off hand` : `put on ${item}`
  return verified('equipped', did, { item, slot })
}

module.exports = { run }
