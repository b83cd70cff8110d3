// Runs from danger when it is weak, and from what it could not beat when it is not.
const { WEAK } = require('../food')
const { retreat } = require('../retreat')
const { gap, isArcher, isTooStrong } = require('../threats')

const TOO_NEAR = 10
const BOW_RANGE = 16
// Far enough to eat before a zombie catches up.
const SAFE = 22

/** An attacker counts even if it may not be fought, such as a player or a wolf. @param {import('./index').Moment} moment */
function dangersOf({ bot, monsters, threats: { attacker } }) {
  if (bot.health > WEAK) return monsters.filter(isTooStrong)
  return [...monsters, ...(attacker ? [attacker] : [])]
}

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 16_000,
  isDue: (moment) => dangersOf(moment).some((mob) => gap(moment.bot, mob) < (isArcher(mob) ? BOW_RANGE : TOO_NEAR)),
  async act(work, moment) {
    const dangers = dangersOf(moment)
    await retreat(work, () => dangers.filter((mob) => moment.threats.isAlive(mob)), SAFE)
    return `fled from ${dangers[0].username ?? `a ${dangers[0].name}`}`
  },
}
