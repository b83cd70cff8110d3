// The server's time of day. It takes the place of Mineflayer's time plugin, which from 26.1 counts the client's own ticks.

const DAY_TICKS = 24_000
const NIGHTFALL = 13_000

/** A Mineflayer plugin. @param {import('mineflayer').Bot} bot */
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

module.exports = { keepTime }
