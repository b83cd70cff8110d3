// Tells Python what the server refused, so that it can mark the area.
const { Failure } = require('./outcome')
const { reportChanges } = require('./senses')

/** @typedef {import('prismarine-block').Block} Block */

/**
 * The edit that the server made of a touch, once Python has heard of it. An `explicable` refusal may have nothing to
 * do with whose land it is. `item` is what a placement takes from the bot.
 * @param {import('./work').Work} work @param {import('./permits').Deed} deed @param {Block} before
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

/** A server refuses a step by sending the player back. @param {import('mineflayer').Bot} bot @param {import('./session').Emit} emit */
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

module.exports = { editOrDenial, reportSetBacks }
