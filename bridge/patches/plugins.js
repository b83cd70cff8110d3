// Mineflayer's plugins that are replaced, and corrections to the rest. The numbers are of issues and pull requests at
// https://github.com/PrismarineJS/mineflayer.
const { tick } = require('../connection/ticks')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-entity').Entity} Entity */

const PERFORM_RESPAWN = 0
const DAY_TICKS = 24_000
const NIGHTFALL = 13_000

/** For `createBot`. */
const REPLACED_PLUGINS = {
  // It answers under a zeroed id, so connection/login.js answers instead. Retired by a release with pull request 4061.
  resource_pack: false,
  // It sends neither keys nor `tick_end` (issue 3800, pull request 4063). Its movement also differs from the game's at
  // corners, on steps, in water and in when a sprint ends, by more than the thousandth of a block that an anti-cheat
  // allows. Retired by a plugin with which tests/scenarios/test_anti_cheat.py passes.
  physics: tick,
  // It stays dead after a respawn until a health packet that some servers never send. Retired by a fix of issue 3905.
  health: keepHealth,
  // From 26.1 it counts the client's own ticks, and so runs ahead of a server that lags. Retired by a plugin that
  // follows the world's age; no report was found.
  time: keepTime,
}

/** Call it before any plugin of ours is loaded. @param {Bot} bot */
function correctPlugins(bot) {
  bot.loadPlugin(carryRiders)
  bot.loadPlugin(ignoreAbsentEntities)
  dropStaleListeners(bot)
}

/** Health, death and respawning. @param {Bot} bot */
function keepHealth(bot) {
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
    // The server makes a new body and sends only what is unusual about it, so the old one's fire would stay.
    if (!(bot.health > 0)) bot.entity.metadata = []
    bot.emit('respawn')
    revive()
  })
}

/** The server's time of day. @param {Bot} bot */
function keepTime(bot) {
  const client = bot._client
  bot.time = /** @type {import('mineflayer').Time} */ ({})
  let overworld = 0
  /** From 26.1 a clock is sent only when it is set, and then runs with the world's age. */
  let set = { age: 0, ticks: 0, rate: 0 }

  client.on('registry_data', ({ id, entries }) => {
    if (id !== 'minecraft:world_clock') return
    overworld = entries.findIndex((/** @type {{key: string}} */ { key }) => key === 'minecraft:overworld')
  })
  client.on('update_time', (packet) => {
    const age = Number(packet.age)
    const clock = packet.clockUpdates?.find((/** @type {{id: number}} */ { id }) => id === overworld)
    if (clock) set = { age, ticks: Number(clock.totalTicks) + clock.partialTick, rate: clock.rate }
    // Before 1.21.2, a sun that stands still is sent as a negative time.
    const time = packet.clockUpdates ? set.ticks + (age - set.age) * set.rate : Math.abs(Number(packet.time))
    const timeOfDay = ((Math.floor(time) % DAY_TICKS) + DAY_TICKS) % DAY_TICKS
    Object.assign(bot.time, { age, timeOfDay, isDay: timeOfDay < NIGHTFALL })
    bot.emit('time')
  })
}

/** @param {Entity} vehicle */
function carry(vehicle) {
  for (const rider of vehicle.passengers) {
    rider.position.update(vehicle.position)
    carry(rider)
  }
}

/** @param {Entity} vehicle @param {Entity[]} riders */
function seat(vehicle, riders) {
  for (const rider of vehicle.passengers)
    Object.assign(rider, { vehicle: rider.vehicle === vehicle ? null : rider.vehicle })
  for (const rider of riders) {
    if (rider.vehicle) rider.vehicle.passengers = rider.vehicle.passengers.filter((other) => other !== rider)
    rider.vehicle = vehicle
  }
  vehicle.passengers = riders
}

/** @param {Entity} vehicle @param {Entity} rider @returns {boolean} */
const restsOn = (vehicle, rider) => vehicle === rider || (Boolean(vehicle.vehicle) && restsOn(vehicle.vehicle, rider))

/**
 * A server moves a vehicle and says nothing of who is in it, so riders are carried here. Retired by a Mineflayer that
 * does so, and lets riders off (pull request 3937).
 * @param {Bot} bot
 */
function carryRiders(bot) {
  const client = bot._client
  // Mineflayer's listeners never let a rider off, and take a lead for a seat.
  client.removeAllListeners('set_passengers').removeAllListeners('attach_entity')
  client.on('set_passengers', ({ entityId, passengers }) => {
    const vehicle = bot.entities[entityId]
    if (!vehicle) return
    /** @type {Entity[]} */
    const riders = passengers.flatMap((/** @type {number} */ id) => bot.entities[id] ?? [])
    seat(
      vehicle,
      riders.filter((rider) => !restsOn(vehicle, rider)),
    )
    carry(vehicle)
  })
  bot.on('entityMoved', (entity) => carry(entity.vehicle ?? entity))
  bot.on('entityGone', (entity) => seat(entity, []))
  bot.on('respawn', () => {
    const { vehicle } = bot.entity
    if (vehicle) seat(vehicle, [])
  })
  // The bot is told of the vehicle that it sits in by a packet of its own.
  client.on('vehicle_move', ({ x, y, z }) => {
    const { vehicle } = bot.entity
    if (!vehicle) return
    vehicle.position.set(x, y, z)
    carry(vehicle)
  })
}

/**
 * A client ignores a packet about an entity that has not appeared, or has gone. Retired by a Mineflayer that does not
 * make up a nameless one; we know of no report.
 * @param {Bot} bot
 */
function ignoreAbsentEntities(bot) {
  /** @type {number[]} */
  let named = []
  bot._client.on('packet', (packet) => {
    const { entityId, vehicleId, collectorEntityId, collectedEntityId, passengers = [] } = packet ?? {}
    named = [entityId, vehicleId, collectorEntityId, collectedEntityId, ...passengers]
  })
  // This comes after every listener for the packet's own name.
  bot._client.on('raw', () => {
    for (const id of named) if (bot.entities[id] && !bot.entities[id].name) delete bot.entities[id]
  })
}

/**
 * At each configuration minecraft-protocol adds a listener for these, and takes it off only if the packet comes.
 * Retired by a version that takes them off itself; we know of no report.
 * @param {Bot} bot
 */
function dropStaleListeners({ _client: client }) {
  client.on('finish_configuration', () => {
    for (const name of ['select_known_packs', 'code_of_conduct']) client.removeAllListeners(name)
  })
}

module.exports = { REPLACED_PLUGINS, correctPlugins }
