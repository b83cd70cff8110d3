// One practice world for a test file, and stock Mineflayer to play on it. None of the bot's own code is used.
const assert = require('node:assert/strict')
const { once } = require('node:events')
const net = require('node:net')
const readline = require('node:readline')
const nodeTest = require('node:test')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')
const { endTicks } = require('./ticking')

const SPEED = Number(process.env.PRACTICE_SPEED ?? 1)
// Clocks here run fast, so this is 40 wall seconds. Only a failing test waits so long.
const PATIENCE_MS = 40_000 * SPEED
const PLOT_SPACING = 32

const sleep = (gameMs) => new Promise((resolve) => setTimeout(resolve, gameMs))
const triple = (position) => (Array.isArray(position) ? position : position.toArray())

/** Repeats `check` until it gives something true, which is returned; an error counts as not yet. */
async function eventually(check) {
  const deadline = performance.now() + PATIENCE_MS
  for (;;) {
    try {
      const seen = await check()
      assert.ok(seen, `Never true: ${check}`)
      return seen
    } catch (error) {
      if (performance.now() > deadline) throw error
    }
    await sleep(50)
  }
}

/** Repeats `look` until it gives a value deeply equal to `expected`. */
function becomes(look, expected) {
  return eventually(async () => assert.deepEqual(await look(), expected) ?? true)
}

function totals(stacks) {
  const counts = {}
  for (const stack of stacks) if (stack) counts[stack.name] = (counts[stack.name] ?? 0) + stack.count
  return counts
}

class World {
  /** Everything that the world has reported, such as `{event: 'refused', name, reason}`. */
  events = []
  #replies = new Map()
  #requests = 0
  #bots = []

  async start(options = {}) {
    this.channel = net.connect(process.env.WORLDS_SOCKET)
    readline.createInterface({ input: this.channel }).on('line', (line) => this.#read(line))
    this.exited = once(this.channel, 'close').then(() => {
      for (const { reject } of this.#replies.values()) reject(new Error('The world has stopped'))
    })
    const usual = { host: '127.0.0.1', port: 0, seed: null, source: null, saveDir: null, spawn: null, manners: {} }
    const rules = { spawnMobs: false, daylightCycle: false, ...options.rules }
    const ready = await this.ask('start', {
      options: { ...usual, speed: SPEED, flat: true, viewDistance: 2, ...options, rules },
    })
    this.port = ready.port
    return this
  }

  #read(line) {
    const message = JSON.parse(line)
    if (message.event) return this.events.push(message)
    const { resolve, reject } = this.#replies.get(message.id)
    this.#replies.delete(message.id)
    return 'error' in message ? reject(new Error(message.error)) : resolve(message.result)
  }

  async stop() {
    for (const bot of this.#bots) bot.end()
    this.channel.end()
    await this.exited
  }

  /** Any control operation. Positions may be Vec3s. */
  ask(op, fields = {}) {
    const id = ++this.#requests
    const line = JSON.stringify({ ...fields, op, id }, (_, value) => (value?.toArray ? value.toArray() : value))
    this.channel.write(`${line}\n`)
    return new Promise((resolve, reject) => this.#replies.set(id, { resolve, reject }))
  }

  /** A bot that is still connecting. */
  connect(username, options = {}) {
    const server = { host: '127.0.0.1', port: this.port, version: '1.21.4', connect: () => {} }
    const bot = mineflayer.createBot({ ...server, username, checkTimeoutInterval: PATIENCE_MS, ...options })
    // Mineflayer loads its plugins on a timer, and would miss an answer that came sooner.
    bot.once('inject_allowed', () => bot._client.setSocket(net.connect(server.port, server.host)))
    if (!options.stock) endTicks(bot._client)
    this.#bots.push(bot)
    return bot
  }

  /** A bot that stands in the world, in the middle of block `at` if that is given. */
  async join(username, at) {
    const bot = this.connect(username)
    await once(bot, 'spawn')
    if (at) await this.teleport(bot, at.offset(0.5, 0, 0.5))
    await eventually(async () => (await this.player(bot)).onGround)
    return bot
  }

  /** Returns once the bot is there and has the chunks around it. */
  async teleport(bot, to, look = {}) {
    await this.ask('teleport', { player: bot.username, to, ...look })
    const corners = [-12, 12].flatMap((dx) => [-12, 12].map((dz) => to.offset(dx, 0, dz)))
    await eventually(() => [to, ...corners].every((point) => bot.blockAt(point)))
  }

  /** Returns once the server has read all that the bot has sent, and the bot all that the server had sent by then. */
  async settle(bot) {
    const id = BigInt(++this.#requests)
    let answered = false
    const hear = (packet) => {
      answered ||= BigInt(packet.id) === id
    }
    bot._client.on('ping_response', hear).write('ping_request', { id })
    await eventually(() => answered)
    bot._client.off('ping_response', hear)
  }

  /** Returns once the server has the bot facing as it does. The two measure angles differently. */
  seesLook(bot) {
    const isLike = (degrees, radians) => Math.cos((degrees * Math.PI) / 180 - radians) > 0.99999
    return eventually(async () => {
      const { yaw, pitch } = await this.player(bot)
      return isLike(yaw, Math.PI - bot.entity.yaw) && isLike(pitch, -bot.entity.pitch)
    })
  }

  async #seenByAll() {
    for (const bot of this.#bots)
      if (bot.entity && bot._client.serializer.writable && !bot._client.ended) await this.settle(bot)
  }

  // Each of these returns once the bots have been told.
  async fill(from, to, name, properties) {
    await this.ask('fill', { from, to, name, properties })
    await this.#seenByAll()
  }

  setBlock(at, name, properties) {
    return this.fill(at, at, name, properties)
  }

  async give(bot, item, count = 1, more = {}) {
    await this.ask('give', { player: bot.username, item, count, ...more })
    await this.settle(bot)
  }

  /** Puts an item in the bot's hand. */
  hold(bot, item, count = 1, more = {}) {
    return this.give(bot, item, count, { slot: 36 + bot.quickBarSlot, ...more })
  }

  ticks(ticks) {
    return this.ask('wait_ticks', { ticks })
  }

  /** `{name, properties}` */
  block(at) {
    return this.ask('block', { at: triple(at) })
  }

  async blockName(at) {
    return (await this.block(at)).name
  }

  player(bot) {
    return this.ask('player', { player: bot.username })
  }

  /** Counts by item name. */
  async inventory(bot) {
    return totals(Object.values((await this.player(bot)).slots))
  }

  /** The entities of a kind within `radius` blocks. */
  async entities(kind, near, radius = 14) {
    return (await this.ask('entities', { kind })).filter(
      ({ position }) => near.xzDistanceTo(new Vec3(...position)) <= radius,
    )
  }

  /** Counts of the items on the ground. */
  async dropped(near) {
    return totals((await this.entities('item', near)).map(({ data }) => data.stack))
  }

  /** The reasons for which the bot's acts were refused. */
  refusals(bot) {
    return this.events
      .filter(({ event, name }) => event === 'refused' && name === bot.username)
      .map(({ reason }) => reason)
  }
}

/** Returns a stand-in for `test` whose tests run four at a time. */
function sideBySide() {
  const tests = []
  nodeTest.test('side by side', { concurrency: 4 }, (parent) => Promise.all(tests.map((test) => parent.test(...test))))
  return (...test) => tests.push(test)
}

/**
 * Starts a world for this file, and returns `test(name, async ({world, bot, at}) => …)`. Each test has a plot of
 * fresh flat ground and a new bot in its middle, with nothing in its hands. `at(x, y, z)` is a block counted from the
 * bot's feet, so `at(0, -1, 0)` is the grass beneath it. `subtest(name, body)` runs one named case on that plot.
 */
function practice(options = {}, { together = false } = {}) {
  const world = new World()
  let plots = 0
  nodeTest.before(() => world.start(options))
  nodeTest.after(() => world.stop())
  const declare = together ? sideBySide() : nodeTest.test
  return (name, play) =>
    declare(name, async (context) => {
      const middle = new Vec3(++plots * PLOT_SPACING + 8, 64, 8)
      const bot = await world.join(`Bot${plots}`, middle)
      const seen = world.events.length
      try {
        const subtest = (name, body) => context.test(name, body)
        await play({ world, bot, at: (x, y, z) => middle.offset(x, y, z), subtest })
      } finally {
        bot.end()
        const fault = world.events.slice(seen).find(({ event }) => event === 'fault')
        assert.ok(!fault, fault?.text)
      }
    })
}

/** Collects the packets of one name that a bot receives from now on. */
function packets(bot, name) {
  const received = []
  bot._client.on(name, (packet) => received.push(packet))
  return received
}

module.exports = { World, becomes, eventually, packets, practice, sleep, totals }
