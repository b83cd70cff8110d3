// Leads animals by their food. They lose interest ten blocks away, so it walks in short stretches and waits for them.
const { goals } = require('mineflayer-pathfinder')
const { holdNamed } = require('../hands/gear')
const { handle } = require('../runtime/operations')
const { Failure, verified } = require('../runtime/outcome')
const { animalById, catchUp } = require('../senses/animals')
const { walk } = require('../travel/walk')

/** @typedef {import('../runtime/work').Work} Work */
/** @typedef {import('prismarine-entity').Entity} Entity */

const [AT_HEEL, LAGGING, LOST] = [3.6, 6, 9.5]
const CATCH_UP_MS = 6000
const MOST_FETCHES = 8

/** @param {Work} work @param {Op.LureWork} request */
async function run(work, { ids, item, to }) {
  const { bot } = work
  const herd = ids.map((id) => animalById(bot, id))
  /** @param {Entity} animal */
  const gap = (animal) => animal.position.distanceTo(bot.entity.position)
  const hindmost = () => herd.reduce((one, other) => (gap(other) > gap(one) ? other : one))
  const lag = () => gap(hindmost())
  for (let fetches = 0; fetches <= MOST_FETCHES; ) {
    if (herd.some((animal) => !animal.isValid)) break
    await holdNamed(work, item)
    await work.until(() => lag() <= AT_HEEL || lag() > LOST, CATCH_UP_MS)
    if (lag() > LAGGING - 1) {
      fetches++
      await catchUp(work, hindmost())
      continue
    }
    let waits = false
    // An animal climbs no drop that is deeper than one block.
    await walk(work, new goals.GoalBlock(...to), { maxDrop: 1, done: () => (waits ||= lag() > LAGGING) })
    if (waits) continue
    if (await work.until(() => lag() <= AT_HEEL, CATCH_UP_MS)) {
      return verified('lured', `led ${herd.length} ${herd[0].name} to ${to.join(' ')}`, { ids })
    }
    fetches++
    await catchUp(work, hindmost())
  }
  throw new Failure('animal_gone', `the ${herd[0].name} would not follow me`)
}

handle('LureWork', run)
