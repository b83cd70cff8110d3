// Raises its shield to an archer that is about to shoot. At close quarters, fighting does that between blows.
const { Failure } = require('../../runtime/outcome')
const { Fighter, hasShield } = require('../combat')
const { gap, isArcher, metadataOf } = require('../threats')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-entity').Entity} Entity */

const USING_AN_ITEM = 0x01
const CLOSE_QUARTERS = 4
const BOW_RANGE = 16
const LONGEST_DRAW_MS = 3000
const FLIGHT_MS_A_BLOCK = 50

/** @param {Bot} bot @param {Entity} mob */
const isDrawing = (bot, mob) => Boolean(Number(metadataOf(bot, mob, 'living_entity_flags')) & USING_AN_ITEM)

/** @param {import('./index').Moment} moment */
function drawingArcher({ bot, monsters }) {
  const inRange = (/** @type {Entity} */ mob) => gap(bot, mob) > CLOSE_QUARTERS && gap(bot, mob) <= BOW_RANGE
  return monsters.find((mob) => isArcher(mob) && inRange(mob) && isDrawing(bot, mob))
}

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 8000,
  // With a monster at its side, it has no time for one further off.
  isDue: (moment) =>
    hasShield(moment.bot) && drawingArcher(moment) && gap(moment.bot, moment.monsters[0]) > CLOSE_QUARTERS,
  async act(work, moment) {
    const { bot, threats } = moment
    const archer = /** @type {Entity} */ (drawingArcher(moment))
    let landsAt = Number.POSITIVE_INFINITY
    const hasLanded = () => {
      if (!isDrawing(bot, archer))
        landsAt = Math.min(landsAt, work.elapsed + 200 + gap(bot, archer) * FLIGHT_MS_A_BLOCK)
      return work.elapsed >= landsAt || !threats.isAlive(archer)
    }
    const shot = await new Fighter(work).brace(archer, hasLanded, LONGEST_DRAW_MS)
    threats.provokedBy(archer)
    if (!shot) throw new Failure('timed_out', `the ${archer.name} did not shoot`)
    return `raised my shield to a ${archer.name}`
  },
}
