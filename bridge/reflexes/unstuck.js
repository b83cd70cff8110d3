// Gets out of blocks that have closed on it: by a step if it can, and else by the least digging.
const { Failure } = require('../outcome')
const { askToDig, blockAround, mayAskFor } = require('../survival/digging_free')
const { scramble } = require('../survival/escape')
const { hasAir } = require('../survival/nooks')

/** @type {Omit<import('../survival/instinct').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 60_000,
  isDue: ({ bot }) => blockAround(bot),
  async act(work) {
    const { bot } = work
    const name = blockAround(bot)?.name
    await scramble(work, hasAir, 1, { atAnyCost: true })
    // From a slab, its eyes are in a cell above the nook.
    const left = blockAround(bot)?.position
    if (left && !(mayAskFor(bot, left) && (await askToDig(work, left)))) {
      throw new Failure('trapped', `I am stuck in ${name}`)
    }
    return `got free of ${name}`
  },
}
