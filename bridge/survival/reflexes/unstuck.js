// Gets out of blocks that have closed on it: by a step if it can, and else by the least digging.
const { Failure } = require('../../runtime/outcome')
const { askToDig, blockAround, mayAskFor } = require('../dig_requests')
const { scramble } = require('../escape')
const { hasAir } = require('../escape_search')

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 60_000,
  isDue: ({ bot }) => blockAround(bot),
  async act(work) {
    const { bot } = work
    const name = blockAround(bot)?.name
    await scramble(work, hasAir, 1, { atAnyCost: true })
    // From a slab, its eyes are in a cell above the foothold.
    const left = blockAround(bot)?.position
    if (left && !(mayAskFor(bot, left) && (await askToDig(work, left)))) {
      throw new Failure('trapped', `I am stuck in ${name}`)
    }
    return `got free of ${name}`
  },
}
