// The client's tick, in place of Mineflayer's physics plugin. The hands act first. Then come the physics, the keys
// (from 1.21.2), one move and `tick_end` (from 1.21.2). What a server sees is meant to be what a client would send:
// - Its position follows from its keys by the game's rules, with speed potions, currents and ice. It walks at 4.317
//   blocks a second, sprints at 5.612 and jumps 1.2522 high. Blows and blasts throw it as far as they throw a player.
// - It digs for the game's time with the tool in hand, and rests 6 ticks between two blocks.
// - Digs and uses share one sequence counter, and at most one leaves in a tick. It looks at what it touches.
// - To pillar up, it jumps, places the block under its feet, and lands.
// - It lets go of its keys before it clicks in a window.
// - Put in a vehicle, it sneaks out before it walks. Dead, or held in a vehicle, it reports no arrival.
const { eyesOf } = require('../runtime/geometry')
const { adopt, bodyOf, forgetMotion, watchAttributes } = require('../travel/physics/body')
const { advance } = require('../travel/physics/motion')
const { Surroundings } = require('../travel/physics/surroundings')
const { obeyForcedMoves } = require('./forced_moves')
const { HandQueue } = require('./hand_queue')
const { KEYS, Moves, NO_KEYS } = require('./move_packets')
const { numberPredictions } = require('./outgoing')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('../travel/physics/motion').Keys} Keys */

const TICK_MS = 50
/** After a longer stall, the game gives the time up. */
const MOST_TICKS_OWED = 10
/** A mouse's smallest movement, in radians. */
const TURN_STEP = (0.15 * Math.PI) / 180

/** @param {number} angle */
const inSteps = (angle) => Math.round(angle / TURN_STEP) * TURN_STEP
/** The yaw after turning the shorter way. @param {number} from @param {number} to */
const turnedTo = (from, to) => from + inSteps(Math.atan2(Math.sin(to - from), Math.cos(to - from)))

/** @type {WeakMap<Bot, Ticker>} */
const tickers = new WeakMap()

class Ticker {
  /** @type {Keys} */
  keys = { ...NO_KEYS }
  /** Whether the server has said where the bot is, since it last made it anew. */
  placed = false
  loaded = false
  tickMs = TICK_MS
  count = 0
  #due = 0
  #running = false

  /** @param {Bot} bot */
  constructor(bot) {
    const client = bot._client
    this.bot = bot
    this.moves = new Moves(bot)
    this.hands = new HandQueue(client, () => this.moves.isStill || !this.isMoving)
    this.surroundings = new Surroundings(bot)
    this.sends = bot.registry.protocol.play.toServer.types
    numberPredictions(client, (name, packet) => this.surroundings.predict(name, packet))
    watchAttributes(bot)
    obeyForcedMoves(bot, (teleportId) => {
      this.placed = true
      this.moves.confirmTeleport(teleportId)
    })

    bot.on('login', () => {
      this.tickMs = TICK_MS
      this.moves.forget()
      this.#begin()
      if (this.#running) return
      this.#running = true
      this.#due = performance.now()
      this.#loop()
    })
    bot.on('respawn', () => this.#begin()).on('death', () => this.moves.forget())
    bot.on('respawn', () => this.hands.dropDeeds()).on('death', () => this.hands.dropDeeds())
    bot.on('end', () => {
      this.#running = false
    })
    // A client slows down with `/tick rate`, and never speeds up.
    client.on('set_ticking_state', ({ tick_rate, is_frozen }) => {
      this.tickMs = is_frozen ? TICK_MS : Math.max(TICK_MS, 1000 / Math.max(1, tick_rate))
    })
  }

  #begin() {
    this.placed = this.loaded = false
    forgetMotion(this.bot)
  }

  /** Whether the server hears of the body in each tick. */
  get isMoving() {
    const { bot } = this
    return this.placed && !isDead(bot) && Boolean(bot.world.getColumnAt(bot.entity.position))
  }

  // One tick a turn of the event loop, so that packets are read and waits end between those that catch up.
  #loop = () => {
    if (!this.#running) return
    const now = performance.now()
    const isDue = now >= this.#due
    if (isDue) this.#due = Math.max(this.#due, now - MOST_TICKS_OWED * this.tickMs) + this.tickMs
    if (now >= this.#due) setImmediate(this.#loop)
    else setTimeout(this.#loop, this.#due - now + 1)
    if (isDue && this.bot._client.state === 'play') this.#tick()
  }

  #tick() {
    const { bot, hands, isMoving } = this
    const arrives = isMoving && !this.loaded
    this.loaded ||= isMoving
    this.count++
    hands.isOpen = true
    try {
      // Until this, a server ignores what the hands do.
      if (arrives && this.sends.packet_player_loaded) bot._client.write('player_loaded', {})
      const keys = hands.flush() ? NO_KEYS : this.keys
      if (isMoving) this.#move(keys)
      if (this.sends.packet_tick_end) bot._client.write('tick_end', {})
    } finally {
      hands.isOpen = false
    }
    if (arrives) bot.emit('spawn')
    if (isMoving) bot.emit('physicsTick')
  }

  /** @param {Keys} keys */
  #move(keys) {
    const { bot, moves } = this
    if (bot.entity.vehicle) {
      moves.sendKeys(keys, false)
      moves.sendRide()
      return
    }
    this.surroundings.tick()
    const from = bot.entity.position
    const body = bodyOf(bot)
    advance(body, keys, this.surroundings)
    adopt(bot, body)
    moves.sendKeys(keys, body.sprinting)
    moves.sendMove(body.isCollidedHorizontally)
    if (!from.equals(body.pos)) bot.emit('move', from)
  }
}

/** @param {Bot} bot */
const isDead = (bot) => bot.health <= 0

/** @param {Bot} bot */
const ticksSoFar = (bot) => tickers.get(bot)?.count ?? 0

/** Whether something that the hands did has yet to leave. @param {Bot} bot */
const isQueued = (bot) => tickers.get(bot)?.hands.isEmpty === false

/** @param {Bot} bot */
const withdrawDeeds = (bot) => tickers.get(bot)?.hands.withdrawDeeds()

/** Why the server would not hear of a step just now. @param {Bot} bot */
function whyHeld(bot) {
  const ticker = tickers.get(bot)
  if (isDead(bot)) return 'I am dead'
  if (bot.entity.vehicle) return `I am held in a ${bot.entity.vehicle.name ?? 'vehicle'}`
  return ticker && !ticker.isMoving ? 'the server has not put me in the world' : undefined
}

/** A Mineflayer plugin, with as much of the physics plugin's interface as is used. @param {Bot} bot */
function tick(bot) {
  const ticker = new Ticker(bot)
  tickers.set(bot, ticker)
  const keys = /** @type {Record<string, boolean>} */ (ticker.keys)
  Object.assign(bot, { controlState: keys })
  bot.setControlState = (key, down) => {
    keys[key] = down
  }
  bot.getControlState = (key) => keys[key]
  bot.clearControlStates = () => {
    for (const key of KEYS) keys[key] = false
  }
  bot.look = async (yaw, pitch) => {
    const { entity } = bot
    if (!Number.isFinite(yaw + pitch)) return
    entity.yaw = turnedTo(entity.yaw, yaw)
    entity.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, entity.pitch + inSteps(pitch - entity.pitch)))
  }
  bot.lookAt = (point) => {
    const { x, y, z } = point.minus(eyesOf(bot))
    return bot.look(Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z)))
  }
}

module.exports = { isQueued, tick, ticksSoFar, turnedTo, whyHeld, withdrawDeeds }
