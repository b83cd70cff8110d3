// Puts itself out in water, when there is some near.
const { Failure } = require('../../runtime/outcome')
const { canEscape, scramble } = require('../escape')
const { isWet } = require('../escape_search')

const SHARED_FLAGS = 0
const ON_FIRE = 0x01
const REACH = 10

/** @param {import('mineflayer').Bot} bot */
const isAlight = (bot) => Boolean(Number(bot.entity.metadata[SHARED_FLAGS]) & ON_FIRE)

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 60_000,
  isDue: (moment) => isAlight(moment.bot) && canEscape(moment, isWet, REACH),
  async act(work) {
    await scramble(work, isWet, REACH)
    if (!(await work.until(() => !isAlight(work.bot), 2000)))
      throw new Failure('rejected_by_server', 'I am still alight')
    return 'put myself out in water'
  },
}
