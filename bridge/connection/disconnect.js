// Reports why a connection ended. A server may give several signs of one ending; Python takes the first.
const { plainText } = require('../senses/chat')
const { signInEnding } = require('./account')

/** @typedef {import('mineflayer').Bot} Bot */

const KICK_KEYS = /(?<="(?:translate|value)":")(?:multiplayer\.disconnect|disconnect|chat\.disabled)\.[\w.]+/g

/** @param {Bot} bot @param {import('../runtime/session').Options} options @param {import('../runtime/session').Emit} emit */
function reportEnding(bot, { tokens }, emit) {
  const client = bot._client
  /** @param {string} cause @param {string} reason @param {string[]} [keys] */
  const end = (cause, reason, keys = []) => emit('ended', { cause, reason, keys })

  /** @param {{reason: unknown}} packet */
  function onKick({ reason }) {
    const source = typeof reason === 'string' ? reason.replace(/"\s*:\s*"/g, '":"') : JSON.stringify(reason)
    end('kicked', readable(bot, reason), source.match(KICK_KEYS) ?? [])
  }
  // Ahead of the library, which turns some kicks into errors of its own wording.
  client.prependListener('disconnect', onKick)
  client.prependListener('kick_disconnect', onKick)
  client.on('encryption_begin', ({ shouldAuthenticate = true }) => {
    if (shouldAuthenticate && !tokens) end('online_mode', '')
  })
  // A kick that came with the socket's last bytes may still be on its way through the parser.
  bot.on('error', (error) => {
    setImmediate(emit, 'ended', signInEnding(client, error) ?? { cause: 'error', reason: error.message || `${error}` })
  })
  bot.on('end', () => void setImmediate(end, 'closed', ''))
}

/** Any text component, whether JSON, NBT or neither, as plain text. @param {Bot} bot @param {unknown} component */
function readable(bot, component) {
  try {
    return plainText(bot, component)
  } catch {
    return typeof component === 'string' ? component : JSON.stringify(component)
  }
}

module.exports = { reportEnding, readable }
