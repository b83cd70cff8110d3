// A proxy moves a player between servers by starting configuration again, and kicks for any play packet meanwhile.
const { intercept } = require('./outgoing')

const ALWAYS_ALLOWED = new Set([
  'accept_code_of_conduct',
  'configuration_acknowledged',
  'cookie_response',
  'custom_payload',
  'finish_configuration',
  'keep_alive',
  'pong',
  'resource_pack_receive',
  'select_known_packs',
  'settings',
])

/**
 * Keeps play packets back from the start of configuration until the next world's login packet.
 * @param {import('mineflayer').Bot} bot @param {import('../runtime/worker').Worker} worker
 * @param {import('./chat_signing').Chat} chat
 * @returns {(line: string) => void} Says a line; one that comes between worlds is said in the next.
 */
function guardReconfiguration(bot, worker, chat) {
  const client = bot._client
  let betweenWorlds = false
  /** @type {string[]} */
  const unsaid = []
  const interrupt = () => worker.interrupt('world_changed', 'the server moved me to another world')
  /** @param {string} line */
  const say = (line) => void (betweenWorlds ? unsaid.push(line) : chat.say(line))

  intercept(client, 'between worlds', (name, packet, next) => {
    if (!betweenWorlds || ALWAYS_ALLOWED.has(name)) next(name, packet)
  })
  client.on('state', (state) => {
    if (state !== 'configuration') return
    betweenWorlds = true
    interrupt()
  })
  // Before 1.20.2, a second login or a respawn packet is all that a proxy sends.
  client.on(/** @type {any} */ ('entered_level'), interrupt)
  // Ahead of the listeners that answer the login, whose packets belong to the new world.
  client.prependListener('login', () => {
    betweenWorlds = false
    // After them, since one sends the chat key.
    queueMicrotask(() => unsaid.splice(0).forEach(say))
  })
  return say
}

module.exports = { guardReconfiguration }
