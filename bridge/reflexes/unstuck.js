// Gets out of a block that has closed on it. If it cannot step out, it asks Python, whose gate decides on digging.
const { blockAround } = require('../actions/dig_out')
const { Failure } = require('../outcome')
const { canEscape, hasAir, scramble } = require('../survival/escape')

// Stone takes seven and a half seconds by hand.
const LONGEST_DIG_MS = 10_000

/** @type {Omit<import('../survival/instinct').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 60_000,
  isDue: ({ bot }) => blockAround(bot),
  async act(work) {
    const { bot } = work
    const block = blockAround(bot)
    if (canEscape(work, hasAir, 1)) {
      await scramble(work, hasAir, 1)
      return `stepped out of ${block?.name}`
    }
    let gone = false
    // More sand may take its place within a tick.
    /** @param {import('prismarine-block').Block | null} before @param {import('prismarine-block').Block} after */
    const onChange = (before, after) => {
      const near =
        block && after.position.distanceTo(block.position) <= 1 && !after.position.xzDistanceTo(block.position)
      gone ||= Boolean(near) && before?.boundingBox === 'block' && before.type !== after.type
    }
    bot.on('blockUpdate', onChange)
    try {
      work.emit('buried')
      if (await work.until(() => gone || !blockAround(bot), LONGEST_DIG_MS)) return `got free of ${block?.name}`
    } finally {
      bot.off('blockUpdate', onChange)
    }
    throw new Failure('trapped', `I am stuck in ${block?.name}`)
  },
}
