// Mineflayer's own sleep() guesses the server's reasons beforehand, and leaves listeners behind when it fails.
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { approach, openSides } = require('../hands/reach')
const { clickOn } = require('../hands/right_click')
const { roundTrip } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { Failure, verified } = require('../runtime/outcome')
const { isAsleep, isMorning } = require('../senses/night')
const { walk } = require('../travel/walk')

/** @typedef {import('../runtime/work').Work} Work */

// The server tells the time each second.
const CLOCK_MS = 2500
/** By the end of the translation key that the server shows. @type {Record<string, [string, string]>} */
const REFUSALS = {
  no_sleep: ['not_night', 'I can sleep only at night or in a thunderstorm'],
  not_safe: ['monsters_nearby', 'there are monsters near the bed'],
  occupied: ['bed_occupied', 'someone is in the bed'],
  obstructed: ['bed_obstructed', 'there is a block on top of the bed'],
  too_far_away: ['out_of_range', 'I could not get close enough to the bed'],
}
const MESSAGES = ['system_chat', 'action_bar', 'chat']

/** @param {Work} work @param {Op.SleepWork} request */
async function run(work, { position, seconds }) {
  const { bot } = work
  try {
    await lieDown(work, new Vec3(...position))
    if (!(await work.until(() => !isAsleep(bot.entity), seconds * 1000))) {
      throw new Failure('night_not_skipped', `I lay in bed for ${seconds} s, and the night went on`)
    }
  } finally {
    bot._client.write('entity_action', { entityId: bot.entity.id, actionId: 'stop_sleeping', jumpBoost: 0 })
  }
  if (!(await work.resumable(() => work.until(() => isMorning(bot), CLOCK_MS))))
    throw new Failure('woken', 'something woke me')
  return verified('slept', 'slept until morning', { position })
}

/** @param {Work} work @param {Vec3} bed */
async function lieDown(work, bed) {
  const { bot } = work
  // A bed must be nearer than an arm is long.
  await walk(work, new goals.GoalNear(bed.x, bed.y, bed.z, 2))
  const side = await approach(work, bed, openSides(bot, bed))
  /** @type {string | undefined} */
  let refusal
  /** @param {object} packet */
  const onMessage = (packet) => {
    refusal ??= /block\.minecraft\.bed\.(\w+)/.exec(JSON.stringify(packet, withoutBigInts))?.[1]
  }
  for (const name of MESSAGES) bot._client.on(name, onMessage)
  try {
    await clickOn(work, side)
    await roundTrip(work)
    await work.until(() => isAsleep(bot.entity) || refusal, 1000)
  } finally {
    for (const name of MESSAGES) bot._client.off(name, onMessage)
  }
  if (isAsleep(bot.entity)) return
  const known = refusal && Object.hasOwn(REFUSALS, refusal) ? REFUSALS[refusal] : undefined
  throw known ? new Failure(...known) : new Failure('rejected_by_server', 'the server did not let me lie down')
}

/** @param {string} _ @param {unknown} value */
const withoutBigInts = (_, value) => (typeof value === 'bigint' ? undefined : value)

handle('SleepWork', run)
