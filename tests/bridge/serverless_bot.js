// The bridge's physics and Mineflayer's chunks with no server, for the game versions that the practice world does not speak.
const { EventEmitter } = require('node:events')
const { Vec3 } = require('vec3')
require('../support/facts')
const { adopt, bodyOf } = require('../../bridge/travel/physics/body')
const { advance } = require('../../bridge/travel/physics/motion')
const { Surroundings } = require('../../bridge/travel/physics/surroundings')

/** A bot that ticks as fast as it can until `stop` is called. `trail` holds where it was at each tick. */
function serverlessBot(registry, game) {
  const World = require('prismarine-world')(registry)
  const world = new World(null).sync
  const keys = { forward: false, back: false, jump: false, sprint: false, sneak: false }
  const bot = Object.assign(new EventEmitter(), {
    _client: new EventEmitter(),
    version: registry.version.minecraftVersion,
    registry,
    world,
    game,
    trail: [],
    inventory: { slots: [] },
    entity: { position: new Vec3(0, 0, 0), velocity: new Vec3(0, 0, 0), yaw: 0, pitch: 0, effects: {} },
    blockAt: (position) => world.getBlock(position),
    look: (yaw) => Object.assign(bot.entity, { yaw }),
    setControlState: (key, pressed) => Object.assign(keys, { [key]: pressed }),
    getControlState: (key) => keys[key],
    clearControlStates: () => {
      for (const key in keys) keys[key] = false
    },
    stop: () => clearImmediate(next),
  })
  const surroundings = new Surroundings(bot)
  let next = setImmediate(function tick() {
    next = setImmediate(tick)
    const body = bodyOf(bot)
    advance(body, keys, surroundings)
    adopt(bot, body)
    bot.trail.push(bot.entity.position)
    bot.emit('physicsTick')
  })
  return bot
}

module.exports = { serverlessBot }
