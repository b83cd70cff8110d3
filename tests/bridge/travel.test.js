// The walker on the blocks and physics of old and new versions, with no server.
const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { bodyOf } = require('../../bridge/travel/physics/body')
const { Forecast } = require('../../bridge/travel/forecast')
const { GoalPoint } = require('../../bridge/travel/goals')
const { Land } = require('../../bridge/travel/land')
const { Risks } = require('../../bridge/travel/risks')
const { walk } = require('../../bridge/travel/walk')
const { Work } = require('../../bridge/runtime/work')
const { serverlessBot } = require('./serverless_bot')

/** A corridor along x, three wide and walled, with its floor at y 9. */
function corridor(t, version) {
  const registry = require('prismarine-registry')(version)
  const Block = require('prismarine-block')(registry)
  const Column = require('prismarine-chunk')(registry)
  const bot = serverlessBot(registry, registry.version['>=']('1.18') ? { minY: -64, height: 384 } : {})
  t.after(bot.stop)
  for (const x of [-1, 0, 1, 2, 3]) for (const z of [-1, 0, 1]) bot.world.setColumn(x, z, new Column())

  function fill([x0, y0, z0], [x1, y1, z1], name, properties = {}) {
    const { minStateId, maxStateId, defaultState } = registry.blocksByName[name]
    const wanted = Object.entries({ ...Block.fromStateId(defaultState, 0).getProperties(), ...properties })
    const fits = (id) =>
      wanted.every(([key, value]) => `${Block.fromStateId(id, 0).getProperties()[key]}` === `${value}`)
    const id = Array.from({ length: maxStateId - minStateId + 1 }, (_, index) => minStateId + index).find(fits)
    for (let x = x0; x <= x1; x++) {
      for (let y = y0; y <= y1; y++) for (let z = z0; z <= z1; z++) bot.world.setBlockStateId(new Vec3(x, y, z), id)
    }
  }
  fill([0, 4, 3], [40, 20, 7], 'stone')
  fill([1, 10, 4], [39, 20, 6], 'air')
  bot.entity.position = new Vec3(1.5, 10, 4.5)
  const work = (job = 'job') => new Work(bot, { job, start: [1.5, 10, 4.5], maxTravel: 100 }, () => {})
  return { bot, fill, work }
}

const isAt = (bot, x, y, z) => bot.entity.position.distanceTo(new Vec3(x + 0.5, y, z + 0.5)) < 1.5

for (const version of ['1.14.4', '1.16.5', '1.18.2', '1.21.11']) {
  test(`on ${version} it passes lava at a distance, swims, and climbs stairs and a ladder`, async (t) => {
    const { bot, fill, work } = corridor(t, version)
    fill([5, 9, 4], [5, 9, 4], 'lava')
    fill([9, 7, 4], [14, 9, 6], 'water')
    fill([18, 10, 4], [18, 10, 6], 'oak_stairs', { facing: 'east' })
    fill([19, 10, 4], [39, 10, 6], 'stone')
    fill([21, 11, 4], [22, 11, 6], 'snow', { layers: 4 })
    fill([26, 11, 4], [39, 15, 6], 'stone')
    fill([25, 11, 5], [25, 15, 5], 'ladder', { facing: 'west' })
    await walk(work(), new GoalPoint(35, null, 5))
    assert.ok(isAt(bot, 35, 16, 5), `${bot.entity.position}`)
    assert.deepEqual(
      bot.trail.filter(({ x, z }) => x >= 4 && x < 7 && z < 6),
      [],
    )
  })
}

describe('when things have gone wrong', () => {
  test('it leaves lava, fire, a cobweb and deep water', async (t) => {
    const { bot, fill, work } = corridor(t, '1.21.4')
    for (const [name, low, high] of [
      ['lava', 9, 9],
      ['fire', 10, 10],
      ['cobweb', 10, 11],
      ['water', 5, 9],
    ]) {
      await t.test(name, async () => {
        fill([9, 5, 4], [11, 9, 6], 'stone')
        fill([9, 10, 4], [11, 11, 6], 'air')
        fill([9, low, 4], [11, high, 6], name)
        bot.entity.position = new Vec3(10.5, low, 5.5)
        await walk(work(name), new goals.GoalNear(20, 10, 5, 1))
        assert.ok(isAt(bot, 20, 10, 5), `${bot.entity.position}`)
      })
    }
  })

  test('it comes up for air even when there is no way to its goal', async (t) => {
    const { bot, fill, work } = corridor(t, '1.21.4')
    fill([9, 5, 4], [11, 9, 6], 'water')
    Object.assign(bot, { oxygenLevel: 1 }).entity.position = new Vec3(10.5, 5, 5.5)
    await assert.rejects(walk(work(), new goals.GoalNear(20, 30, 5, 1)), /no safe way/)
    assert.ok(bot.entity.position.y + 1.62 > 10.2, `${bot.entity.position}`)
  })

  test('a job that only ever fails is ended, though each try is for a new place', async (t) => {
    const { bot, work } = corridor(t, '1.21.4')
    const reasons = []
    for (let y = 30; y < 70; y++) {
      await walk(work(), new goals.GoalNear(20, y, 5, 1)).catch((error) => reasons.push(error.outcome.reason))
    }
    assert.deepEqual([...new Set(reasons)], ['path_blocked', 'no_progress'])
    await walk(work('another job'), new goals.GoalNear(20, 10, 5, 1))
    assert.ok(isAt(bot, 20, 10, 5))
  })

  test('ground that it is dragged back over again and again is no progress', async (t) => {
    const { bot, work } = corridor(t, '1.21.4')
    bot.on('physicsTick', () => {
      if (bot.entity.position.x > 15) bot.entity.position.x = 1.5
    })
    await assert.rejects(walk(work(), new goals.GoalNear(30, 10, 5, 1)), /stuck/)
  })

  test('it tells how far it has left to go, and walks when too hungry to sprint', async (t) => {
    const { bot, work } = corridor(t, '1.21.4')
    const walking = work()
    const errors = []
    bot.food = 6
    bot.on('physicsTick', () => {
      if (walking.remaining) errors.push(Math.abs(walking.remaining - (38.5 - bot.entity.position.x)))
    })
    await walk(walking, new goals.GoalBlock(38, 10, 4))
    assert.ok(errors.length > (37 / 4.4) * 20 && Math.max(...errors) < 1.5, `${errors}`)
    assert.equal(walking.remaining, 0)
  })
})

test('a landing is judged by the whole fall, also when it is first looked at in mid-air', (t) => {
  const { bot, work } = corridor(t, '1.21.4')
  const land = new Land(bot)
  const landsSafely = (speed) => {
    Object.assign(bot.entity, { position: new Vec3(10.5, 12, 5.5), velocity: new Vec3(0, speed, 0), onGround: false })
    const outlook = { bot, land, risks: new Risks(land, work(), bot.entity.position), maxDrop: 3 }
    return new Forecast(outlook, bodyOf(bot), 0).halts()
  }
  assert.deepEqual([0, -0.3, -0.6].map(landsSafely), [true, true, false])
})
