// Who is in bed, and how long the night still lasts.
const { handle } = require('../runtime/operations')

/** @typedef {import('mineflayer').Bot} Bot */

const [POSE, SLEEPING] = [6, 2]
// Sleep is possible from dusk until this time of day.
const [DUSK, DAWN] = [12_000, 23_400]
const TICKS_A_SECOND = 20

/** @param {import('prismarine-entity').Entity | undefined} entity */
const isAsleep = (entity) => Number(entity?.metadata[POSE]) === SLEEPING

/** @param {Bot} bot */
const isMorning = (bot) => bot.time.timeOfDay < DUSK || bot.time.timeOfDay >= DAWN

/** @param {Bot} bot */
function night(bot) {
  const inBed = Object.values(bot.players).filter(({ entity }) => entity !== bot.entity && isAsleep(entity))
  return {
    sleepers: inBed.map(({ username }) => username),
    seconds_to_dawn: isMorning(bot) ? 0 : Math.ceil((DAWN - bot.time.timeOfDay) / TICKS_A_SECOND),
  }
}

/** @param {Bot} bot @param {import('../runtime/session').Emit} emit */
function watchSleepers(bot, emit) {
  bot.on('entitySleep', (entity) => {
    if (entity.type === 'player' && entity !== bot.entity) emit('player_sleeps')
  })
}

handle('NightQuery', night)

module.exports = { isAsleep, isMorning, watchSleepers }
