// Kills one animal and fetches what it drops. Python judges it anew before each blow.
const { animalById, catchUp, hasDied } = require('../animals')
const { collect, withDropsOf } = require('../drops')
const { roundTrip } = require('../evidence')
const { Failure, verified } = require('../outcome')
const { withPermit } = require('../permits')
const { Fighter } = require('../survival/combat')

/** @typedef {import('prismarine-entity').Entity} Entity */

// A fist kills a cow in ten.
const MOST_BLOWS = 30
const LONGEST_CHASE_MS = 90_000

/** @param {import('../work').Work} work @param {{id: number}} request */
async function run(work, { id }) {
  const { bot } = work
  const animal = animalById(bot, id)
  return withDropsOf(work.bot, animal, async (drops, pickedUp) => {
    await work.resumable(() => kill(work, animal))
    await work.resumable(() => roundTrip(work).then(() => collect(work, drops)))
    return verified('hunted', `killed a ${animal.name}`, { picked_up: pickedUp })
  })
}

/** @param {import('../work').Work} work @param {Entity} animal */
async function kill(work, animal) {
  const fighter = new Fighter(work)
  for (let blows = 0; !hasDied(animal); ) {
    if (!animal.isValid || work.elapsed > LONGEST_CHASE_MS)
      throw new Failure('animal_gone', `the ${animal.name} got away`)
    if (blows === MOST_BLOWS) throw new Failure('rejected_by_server', `my blows do not harm that ${animal.name}`)
    await fighter.arm(animal)
    await work.until(() => fighter.isReady || hasDied(animal), 2000)
    await catchUp(work, animal)
    if (hasDied(animal) || !animal.isValid) continue
    await withPermit(work, 'animal', animal.position, () => {
      if (fighter.swing(animal)) blows++
    })
    await roundTrip(work)
  }
}

module.exports = { run }
