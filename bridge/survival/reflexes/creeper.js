// Backs away from a creeper, far enough to lose it. One that comes back is in the way, and is struck between retreats.
const { Fighter, bestWeapon, canReach } = require('../combat')
const { WEAK } = require('../food')
const { retreat } = require('../retreat')
const { gap, metadataOf, sees } = require('../threats')

/** @typedef {import('prismarine-entity').Entity} Entity */

// It lights its fuse within 3 blocks, lets it go out beyond 7, and follows within 16.
const TOO_NEAR = 6
const FUSE_GOES_OUT = 9
const LOSES_TRACK = 20
const MOST_BLOWS = 12

/** @type {WeakSet<Entity>} */
const metBefore = new WeakSet()

/** @param {import('mineflayer').Bot} bot @param {Entity} creeper */
const isLit = (bot, creeper) => metadataOf(bot, creeper, 'swell_dir') === 1

/** @param {import('./index').Moment} moment */
function nearCreeper({ bot, monsters, threats }) {
  const berth = (/** @type {Entity} */ mob) => (isLit(bot, mob) ? FUSE_GOES_OUT : threats.isShunned(mob) ? 0 : TOO_NEAR)
  return monsters.find((mob) => mob.name === 'creeper' && gap(bot, mob) < berth(mob))
}

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 2000,
  isDue: nearCreeper,
  async act(work, moment) {
    const { bot, threats } = moment
    const creeper = /** @type {Entity} */ (nearCreeper(moment))
    const creepers = () => threats.monsters({ unseen: true }).filter((mob) => mob === creeper || isSeenCreeper(mob))
    const isSeenCreeper = (/** @type {Entity} */ mob) => mob.name === 'creeper' && sees(bot, mob)
    const fighter = new Fighter(work)
    const fights = metBefore.has(creeper) && bot.health > WEAK && bestWeapon(bot)
    metBefore.add(creeper)
    const stoodAt = creeper.position.clone()
    try {
      for (let blows = 0; fights && blows < MOST_BLOWS && threats.isAlive(creeper); blows++) {
        await retreat(work, creepers, FUSE_GOES_OUT, { fromBuilds: true })
        await fighter.arm(creeper)
        const comes = () => canReach(bot, creeper) || !threats.isAlive(creeper)
        if (!(await fighter.brace(creeper, comes, 6000))) break
        await fighter.strike(creeper)
      }
      if (threats.hasDied(creeper)) return 'killed a creeper'
      await retreat(work, creepers, LOSES_TRACK, { fromBuilds: true })
    } catch (error) {
      // Cornered, it can only take the blast on its shield.
      if (isLit(bot, creeper)) await fighter.brace(creeper, () => !creeper.isValid || !isLit(bot, creeper), 2000)
      throw error
    }
    // One that is penned in must not bar the way for ever.
    if (creeper.position.distanceTo(stoodAt) < 1) threats.shun(creeper)
    return 'backed away from a creeper'
  },
}
