// One Mineflayer bot from connect to end.
const mineflayer = require('mineflayer')
const { reportSetBacks } = require('./denials')
const { listen, plainText } = require('./hearing')
const { restrain } = require('./restraint')
const { keepFooting } = require('./travel/footing')
const { Worker } = require('./worker')

/** @typedef {(event: string, fields?: Record<string, unknown>) => void} Emit */
/** @typedef {{host: string, port: number, username: string, version: string | null, speed: number}} Options */

const PARENT_SILENCE_WALL_MS = 15_000

class Session {
  /** @param {Options} options @param {Emit} emit */
  constructor({ host, port, username, version, speed }, emit) {
    const bot = mineflayer.createBot({
      host,
      port,
      username,
      version: version ?? undefined,
      auth: 'offline',
      viewDistance: 6,
      logErrors: false,
      hideErrors: true,
    })
    restrain(bot)
    reportSetBacks(bot, emit)
    this.bot = bot
    this.worker = new Worker(bot, emit)
    this.parentSilence = setTimeout(
      () => this.worker.interrupt('parent_silent', 'Crofter stopped answering'),
      PARENT_SILENCE_WALL_MS * speed,
    )
    bot.loadPlugin(keepFooting)
    bot.loadPlugin(() => listen(bot, emit))
    bot.once('spawn', async () => {
      await bot.waitForChunksToLoad()
      emit('spawned', { name: bot.username, version: bot.version })
    })
    bot.on('kicked', (reason) => emit('ended', { reason: `kicked: ${plainText(bot, reason)}` }))
    bot.on('error', (error) => emit('ended', { reason: error.message || String(error) }))
    bot.on('end', (reason) => emit('ended', { reason }))
  }

  heartbeat() {
    this.parentSilence.refresh()
  }

  /** Python has cleaned and cut the line; `bot.chat` would cut it again and could make a command. @param {string} line */
  chat(line) {
    this.bot._client.chat(line)
  }
}

module.exports = { Session }
