// Signs that packets still flow each way. They are only counted here; the watchdog in Python times them.
const { timeAndPlace } = require('./level')

const BEATS_BETWEEN_PROBES = 3
const REQUEST_STATISTICS = 1

class Heartbeat {
  beats = 0
  answers = 0
  awaited = false
  /** Not every server answers a probe, so silence means something only from one that has. */
  answersProbes = false

  /** @param {import('mineflayer').Bot} bot @param {() => boolean} isIdle */
  constructor(bot, isIdle) {
    this.bot = bot
    this.isIdle = isIdle
    this.hasPing = 'packet_ping_request' in bot.registry.protocol.play.toServer.types
    /** @type {import('node:events').EventEmitter} */
    const client = bot._client
    client.on(this.hasPing ? 'ping_response' : 'statistics', () => {
      this.answers++
      this.awaited = false
      this.answersProbes = true
    })
    // Behind a proxy, this is another server.
    client.on('login', () => {
      this.awaited = false
      this.answersProbes = false
    })
  }

  take() {
    const client = this.bot._client
    if (client.state === 'play' && this.beats++ % BEATS_BETWEEN_PROBES === 0) this.probe()
    const owed = this.awaited && this.answersProbes
    return { received: client.socket?.bytesRead ?? 0, answers: this.answers, owed, ...timeAndPlace(this.bot) }
  }

  probe() {
    const client = this.bot._client
    if (this.hasPing) client.write('ping_request', { id: BigInt(this.beats) })
    // Work asks for statistics too, and would take this answer for its own.
    else if (this.isIdle()) client.write('client_command', { actionId: REQUEST_STATISTICS })
    else return
    this.awaited = true
  }
}

module.exports = { Heartbeat }
