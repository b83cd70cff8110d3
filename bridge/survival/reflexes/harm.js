// Leaves lava, fire and whatever else hurts at a touch.
const { is } = require('../../runtime/facts')
const { scramble } = require('../escape')
const { hasAir } = require('../escape_search')

const CORNERS = [-0.29, 0.29].flatMap((east) => [-0.29, 0.29].map((south) => [east, south]))
/** It digs rather than go further through harm than this, if that is quicker. */
const REACH = 24
const LEAST_HEALTH = 4
/** Powder snow 20 deep is sunk through in this time. */
const SINKING_MS = 10_000

/** @param {import('mineflayer').Bot} bot */
function harmTouching(bot) {
  const { position, onGround } = bot.entity
  /** @param {import('vec3').Vec3} point */
  const nameAt = (point) => bot.registry.blocksByStateId[bot.world.getBlockStateId(point.floored())]?.name ?? ''
  const within = CORNERS.flatMap(([east, south]) => [0.1, 1.5].map((up) => nameAt(position.offset(east, up, south))))
  const floor = position.offset(0, -0.1, 0)
  const burns = onGround && is('hurts_upon', nameAt(floor)) && bot.blockAt(floor, false)?.getProperties().lit !== false
  return within.find((name) => is('hurts_within', name)) ?? (burns ? nameAt(floor) : undefined)
}

/** Among berry bushes it stands still until it has healed enough to go on. @param {import('mineflayer').Bot} bot */
const mustRest = (bot) => bot.health <= LEAST_HEALTH && is('hurts_only_in_motion', harmTouching(bot))

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 2000,
  isDue: ({ bot }) => harmTouching(bot) && !mustRest(bot),
  async act(work) {
    const { bot } = work
    const harm = harmTouching(bot)
    if (is('powdery', harm)) await work.until(() => bot.entity.onGround || !harmTouching(bot), SINKING_MS)
    await scramble(work, hasAir, REACH, { atAnyCost: true, until: () => mustRest(bot) })
    return mustRest(bot) ? `stopped in ${harm} to heal` : `got clear of ${harm}`
  },
}
