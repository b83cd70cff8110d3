// No block is touched on an old judgement. The body asks, Python judges the place anew and writes its intent down,
// and the permit that comes back lets one packet through. Python also hears what the server refused, and marks the area.
const { reportChanges } = require('../senses/events')
const { handle } = require('./operations')
const { Failure } = require('./outcome')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {import('./work').Work} Work */
/** @typedef {import('prismarine-block').Block} Block */

/** @typedef {'dig' | 'place' | 'bucket' | 'animal'} Deed */

/**
 * @typedef {object} Purpose What long work, which chooses its own blocks, adds to an asking.
 * @property {object} [about] Which block it is, and what the touch is for.
 * @property {() => Promise<void>} [ready] Comes between the permit and the packet, as a jump must.
 */
/** @typedef {Op.PermitCommand} Answer */

const MOST_ASKINGS = 8

/** Python's no to one block, after which long work may choose another. */
class Vetoed extends Failure {}

/** @type {WeakMap<Bot, {ticket: number, grant: (answer: Answer) => void}>} */
const asking = new WeakMap()
/** @type {WeakMap<Bot, {deed: Deed, clicked: Vec3}>} */
const permits = new WeakMap()
let tickets = 0

/**
 * Calls `send` once Python has agreed, and nothing near has changed since it looked. Python says no by cancelling,
 * or by a veto.
 * @param {Work} work @param {Deed} deed @param {Vec3} clicked @param {() => void} send @param {Purpose} [purpose]
 */
async function withPermit(work, deed, clicked, send, { about, ready } = {}) {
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
      /** @type {Promise<Answer>} */
      const granted = new Promise((grant) => asking.set(bot, { ticket, grant }))
      work.emit('touching', { ticket, job: work.job, ...about })
      const { watch, veto } = await work.wait(granted)
      if (veto) throw new Vetoed(veto.reason, veto.detail)
      if (nearestChange > watch) await ready?.()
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

/** A yes is void if a block within `watch` of the place has changed. @param {Bot} bot @param {Answer} answer */
function grantPermit(bot, answer) {
  const asked = asking.get(bot)
  if (asked?.ticket === answer.ticket) asked.grant(answer)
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

/**
 * The edit that the server made of a touch, once Python has heard of it. An `explicable` refusal may have nothing to
 * do with whose land it is. `item` is what a placement takes from the bot.
 * @param {Work} work @param {Deed} deed @param {Block} before
 * @param {() => Promise<Block>} answer @param {() => boolean} [explicable] @param {string} [item]
 */
async function editOrDenial(work, deed, before, answer, explicable = () => false, item = '') {
  const { bot } = work
  const position = before.position.toArray()
  try {
    const after = (await answer()).name
    if (deed === 'dig') work.confirm('broke', before.name, 1, { at: before.position })
    else work.confirm('placed', after, 1, { item, at: before.position })
    return { position, before: before.name, after }
  } catch (error) {
    if (error instanceof Failure && error.outcome.reason === 'rejected_by_server') {
      const where = { position, dimension: bot.game.dimension, spawn: bot.spawnPoint.toArray() }
      work.emit('denied', { deed, ...where, explicable: explicable() })
    }
    throw error
  } finally {
    reportChanges(bot)
  }
}

/** A server refuses a step by sending the player back. @param {Bot} bot @param {import('./session').Emit} emit */
function reportSetBacks(bot, emit) {
  /** @type {number[] | undefined} */
  let from
  bot._client.prependListener('position', () => {
    from = bot.entity?.position.toArray()
  })
  bot.on('forcedMove', () => {
    if (from) emit('set_back', { dimension: bot.game.dimension, from, to: bot.entity.position.toArray() })
  })
}

handle('PermitCommand', grantPermit)

module.exports = { Vetoed, editOrDenial, hasPermit, reportSetBacks, spendPermit, withPermit }
