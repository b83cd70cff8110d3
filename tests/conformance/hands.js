// Right clicks with stock Mineflayer, each of which returns once the server has dealt with it.
const assert = require('node:assert/strict')
const { Vec3 } = require('vec3')
const { becomes } = require('./harness')

const FACES = {
  down: new Vec3(0, -1, 0),
  up: new Vec3(0, 1, 0),
  north: new Vec3(0, 0, -1),
  south: new Vec3(0, 0, 1),
  west: new Vec3(-1, 0, 0),
  east: new Vec3(1, 0, 0),
}

function hands({ world, bot, at }) {
  /** Returns once the server knows where the bot looks. */
  async function lookAt(point) {
    await bot.lookAt(point, true)
    await world.seesLook(bot)
  }

  /** Clicks the middle of a face, or `cursor` within the block. */
  async function click(cell, face = 'up', cursor = FACES[face].scaled(0.5).offset(0.5, 0.5, 0.5).toArray()) {
    await lookAt(at(...cell).offset(0.5, 0.5, 0.5))
    await bot.activateBlock(bot.blockAt(at(...cell)), FACES[face], new Vec3(...cursor))
    await world.settle(bot)
  }

  async function use(item, cell, face, cursor) {
    await world.hold(bot, item)
    await click(cell, face, cursor)
  }

  async function named(cell, properties) {
    const block = await world.block(at(...cell))
    return [block.name, Object.fromEntries(Object.keys(properties).map((key) => [key, block.properties[key]]))]
  }

  return {
    lookAt,
    click,
    use,
    set: (cell, name, properties) => world.setBlock(at(...cell), name, properties),
    /** Asserts the server's block, and those of its properties that are given. */
    is: async (cell, name, properties = {}) => assert.deepEqual(await named(cell, properties), [name, properties]),
    turnsTo: (cell, name, properties = {}) => becomes(() => named(cell, properties), [name, properties]),
    /** What lies on the ground, and what the bot has picked up. */
    async loot() {
      const counts = await world.dropped(at(0, 0, 0))
      for (const [name, count] of Object.entries(await world.inventory(bot))) counts[name] = (counts[name] ?? 0) + count
      return counts
    },
  }
}

module.exports = { hands }
