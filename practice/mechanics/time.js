// The time of day, and the rules that a scene may change.
/** @import { Rules } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { UserError } = require('../engine/errors')

const DIFFICULTIES = ['peaceful', 'easy', 'normal', 'hard']

/** @param {World} world */
exports.server = (world) => {
  const { clock, rules } = world
  const packet = () => ({ age: BigInt(clock.age), time: BigInt(clock.time), tickDayTime: rules.daylightCycle })

  world.hooks.joined.add((player) => player.send('update_time', packet()))
  world.hooks.tick.add((age) => {
    if (rules.daylightCycle) clock.time++
    if (age % 20 === 0) world.sendAll('update_time', packet())
  })

  world.control('set_time', (/** @type {{time: number}} */ { time }) => {
    if (!Number.isSafeInteger(time) || time < 0) throw new UserError(`The time is a count of ticks, not ${time}.`)
    clock.time = time
    world.sendAll('update_time', packet())
  })
  world.control('set_rules', (/** @type {{rules: Partial<Rules>}} */ { rules: changes }) => {
    const { difficulty = rules.difficulty } = changes
    if (!DIFFICULTIES.includes(difficulty)) {
      throw new UserError(`The difficulty is one of ${DIFFICULTIES.join(', ')}, not "${difficulty}".`)
    }
    Object.assign(rules, changes)
    world.sendAll('difficulty', { difficulty, difficultyLocked: false })
  })
}
