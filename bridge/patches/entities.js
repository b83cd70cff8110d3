// Two faults in Mineflayer's entities. A server moves a vehicle and says nothing of who is in it, so riders are carried
// here. And a client ignores a packet about an entity that has not appeared, where Mineflayer makes up a nameless one.

/** @typedef {import('prismarine-entity').Entity} Entity */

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

/** A Mineflayer plugin, to be loaded before others of ours. @param {import('mineflayer').Bot} bot */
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

/** A Mineflayer plugin. @param {import('mineflayer').Bot} bot */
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

module.exports = { carryRiders, ignoreAbsentEntities }
