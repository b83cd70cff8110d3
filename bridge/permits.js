// No block is touched on an old judgement. The body asks, Python judges the place anew and writes its intent down,
// and the permit that comes back lets one packet through.
const { Failure } = require('./outcome')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {import('./worker').Work} Work */
/** @typedef {'dig' | 'place' | 'bucket' | 'animal'} Deed */

const MOST_ASKINGS = 8

/** @type {WeakMap<Bot, {ticket: number, grant: (watch: number) => void}>} */
const asking = new WeakMap()
/** @type {WeakMap<Bot, {deed: Deed, clicked: Vec3}>} */
const permits = new WeakMap()
let tickets = 0

/**
 * Calls `send` once Python has agreed, and nothing near has changed since it looked. Python says no by cancelling.
 * @param {Work} work @param {Deed} deed @param {Vec3} clicked @param {() => void} send
 */
async function withPermit(work, deed, clicked, send) {
  const { bot } = work
  let nearestChange = Number.POSITIVE_INFINITY
  /** @param {import('prismarine-block').Block | null} before @param {import('prismarine-block').Block} after */
  const onChange = (before, after) => {
    if (before?.type === after.type) return
    nearestChange = Math.min(nearestChange, Math.max(...after.position.minus(clicked).abs().toArray()))
  }
  bot.on('blockUpdate', onChange)
  try {
    for (let asked = 0; asked < MOST_ASKINGS; asked++) {
      nearestChange = Number.POSITIVE_INFINITY
      const ticket = ++tickets
      /** @type {Promise<number>} */
      const granted = new Promise((grant) => asking.set(bot, { ticket, grant }))
      work.emit('touching', { ticket, job: work.job })
      const watch = await work.wait(granted)
      if (nearestChange <= watch) continue
      permits.set(bot, { deed, clicked })
      return send()
    }
    throw new Failure('block_changed', 'the blocks there keep changing')
  } finally {
    bot.off('blockUpdate', onChange)
    permits.delete(bot)
  }
}

/** Python's yes. It is void if a block within `watch` of the place has changed. @param {Bot} bot @param {{ticket: number, watch: number}} permit */
function grantPermit(bot, { ticket, watch }) {
  const asked = asking.get(bot)
  if (asked?.ticket === ticket) asked.grant(watch)
}

/** A bucket's packet names no place. @param {Bot} bot @param {Deed} deed @param {{x: number, y: number, z: number}} [at] */
function hasPermit(bot, deed, at) {
  const permit = permits.get(bot)
  return (
    permit?.deed === deed &&
    (!at || (permit.clicked.x === at.x && permit.clicked.y === at.y && permit.clicked.z === at.z))
  )
}

/** @type {typeof hasPermit} */
function spendPermit(bot, deed, at) {
  return hasPermit(bot, deed, at) && permits.delete(bot)
}

module.exports = { withPermit, grantPermit, hasPermit, spendPermit }
