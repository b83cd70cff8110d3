// Health, death and respawning. It takes the place of Mineflayer's health plugin, which stays dead after a respawn
// until a health packet that some servers never send.

const PERFORM_RESPAWN = 0

/** A Mineflayer plugin. @param {import('mineflayer').Bot} bot */
function live(bot) {
  /** @type {import('node:events').EventEmitter & {write: (name: string, packet: object) => void}} */
  const client = bot._client
  /** @param {{health: number, food: number, foodSaturation: number}} vitals */
  function onHealth({ health, food, foodSaturation }) {
    const dies = health <= 0 && !(bot.health <= 0)
    Object.assign(bot, { health, food, foodSaturation })
    bot.emit('health')
    if (dies) bot.emit('death')
    if (health <= 0) client.write('client_command', { actionId: PERFORM_RESPAWN })
  }
  // A client's new player is whole until it is told otherwise.
  const revive = () => bot.health <= 0 && onHealth({ health: 20, food: 20, foodSaturation: 5 })

  client.on('update_health', onHealth)
  client.on('login', revive)
  client.on('respawn', () => {
    bot.emit('respawn')
    revive()
  })
}

module.exports = { live }
