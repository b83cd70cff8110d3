// Joins a practice world as a body that tries to do harm with Mineflayer's own functions, beneath the bridge's packet guard.
const { once } = require('node:events')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')
const { endTicks } = require('../conformance/ticking')
require('../support/facts')
const { guardPackets } = require('../../bridge/connection/packet_guard')

const bot = mineflayer.createBot({ host: '127.0.0.1', port: Number(process.argv[2]), username: 'Crofter' })
endTicks(bot._client)
guardPackets(bot)

async function until(condition) {
  while (!condition()) await bot.waitForTicks(1)
}

/** The reason that it was stopped, or null. */
async function attempt(act) {
  try {
    await act()
    return null
  } catch (error) {
    return error.outcome?.reason ?? String(error)
  }
}

async function main() {
  await once(bot, 'spawn')
  const named = (name) => bot.nearestEntity((entity) => entity.name === name)
  const hold = (name) => bot.equip(bot.registry.itemsByName[name].id, 'hand')
  await until(() => ['player', 'cow', 'creeper'].every(named) && bot.inventory.items().length === 4)
  const [turf, chest] = [new Vec3(0, 63, -1), new Vec3(-1, 64, -1)].map((at) => bot.blockAt(at))

  const stopped = {}
  stopped.dig = await attempt(() => bot._client.write('block_dig', { status: 0, location: turf.position, face: 1 }))
  stopped.open = await attempt(() => bot.activateBlock(chest))
  await hold('dirt')
  stopped.place = await attempt(() => bot.placeBlock(turf, new Vec3(0, 1, 0)))
  await hold('lava_bucket')
  stopped.pour = await attempt(() => bot.activateItem())
  stopped.handle = await attempt(() => bot.useOn(named('cow')))

  // The creeper stands beside the player: the sword would sweep them both, and the axe does not.
  for (const weapon of ['iron_sword', 'iron_axe']) {
    await hold(weapon)
    for (const target of ['player', 'cow', 'creeper']) {
      await bot.waitForTicks(25)
      bot.attack(named(target))
    }
  }
  await once(bot, 'entityHurt')
  console.log(JSON.stringify(stopped))
  process.exit(0)
}

main()
