// Passes on every chat line with what the packet says of its sender. Python decides who spoke.
const chatLoader = require('prismarine-chat')

/** @param {import('mineflayer').Bot} bot @param {any} component JSON text or NBT. @returns {string} */
function plainText(bot, component) {
  return /** @type {any} */ (chatLoader)(bot.registry).fromNotch(component).toString()
}

/** @param {import('mineflayer').Bot} bot @param {import('./session').Emit} emit */
function listen(bot, emit) {
  /** @param {any} message @param {string} position @param {string | null} uuid */
  function onMessage(message, position, uuid) {
    if (position === 'game_info') return
    const player = uuid ? Object.values(bot.players).find((other) => other.uuid === uuid) : undefined
    const text = message.toString()
    emit('line', {
      text,
      sender: player?.username ?? null,
      body: message.with?.at(-1)?.toString() ?? text,
      private: message.translate === 'commands.message.display.incoming' || /^\S+ whispers to you: /.test(text),
    })
  }
  bot.on('message', /** @type {any} */ (onMessage))
}

module.exports = { listen, plainText }
