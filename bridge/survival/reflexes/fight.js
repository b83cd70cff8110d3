// Fights the monsters that come for it. It does not go looking for them.
const { Failure } = require('../../runtime/outcome')
const { Fighter } = require('../combat')
const { gap } = require('../threats')

/** At work it runs past what it can. */
const TOO_NEAR = { idle: 6, atWork: 3.5 }
/** Once a fight has begun; a blow throws a mob back. */
const STILL_NEAR = 8
const ATTACKER_WITHIN = 18

/** @param {import('./index').Moment} moment @param {number} within */
function foeOf({ bot, threats, monsters }, within) {
  return monsters.find(
    (mob) => threats.isFairGame(mob) && gap(bot, mob) <= (mob === threats.attacker ? ATTACKER_WITHIN : within),
  )
}

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 1000,
  isDue: (moment) => foeOf(moment, moment.idleMs ? TOO_NEAR.idle : TOO_NEAR.atWork),
  async act(work, moment) {
    const fighter = new Fighter(work)
    await fighter.fight(() => foeOf({ ...moment, monsters: moment.threats.monsters() }, STILL_NEAR))
    if (!fighter.kills.length) throw new Failure('out_of_range', 'I broke off a fight')
    return `killed ${fighter.kills.map((kind) => `a ${kind}`).join(' and ')}`
  },
}
