const assert = require('node:assert/strict')
const { once } = require('node:events')
const { hands } = require('./hands')
const { becomes, eventually, practice } = require('./harness')

const test = practice({ rules: { daylightCycle: true } })

/** Places a bed to the east, and collects the text that the bot is shown from then on. */
async function makeBed(scene, time) {
  await hands(scene).use('red_bed', [2, -1, 0])
  await scene.world.ask('set_time', { time })
  await becomes(() => scene.world.ask('players'), [scene.bot.username])
  const lines = []
  scene.bot.on('messagestr', (text) => lines.push(text))
  return lines
}

test('a bed takes two cells, and by day it only sets the respawn point', async (scene) => {
  const { world, bot, at } = scene
  const { click, is, set, loot } = hands(scene)
  const lines = await makeBed(scene, 6000)
  await is([2, 0, 0], 'red_bed', { part: 'foot', facing: 'east' })
  await is([3, 0, 0], 'red_bed', { part: 'head', facing: 'east' })
  await click([2, 0, 0])
  assert.deepEqual(lines, ['Respawn point set', 'You can sleep only at night or during thunderstorms'])
  const respawned = once(bot, 'respawn')
  await world.ask('hurt', { player: bot.username, amount: 100, type: 'generic' })
  await respawned
  const [x, , z] = (await world.player(bot)).position
  assert.ok(Math.hypot(x - at(3.5, 0, 0).x, z - at(0, 0, 0.5).z) < 2)
  await set([2, 0, 0], 'air')
  await is([3, 0, 0], 'air')
  await becomes(loot, { red_bed: 1 })
})

test('the night passes only when everybody sleeps', async (scene) => {
  const { world, bot } = scene
  const { click, is } = hands(scene)
  const lines = await makeBed(scene, 13000)
  await world.ask('add_player', { player: 'Alex' })
  await click([2, 0, 0])
  await eventually(() => bot.isSleeping)
  assert.ok(lines.includes('1/2 players sleeping'))
  await world.ticks(110)
  await is([3, 0, 0], 'red_bed', { occupied: true })
  await bot.wake()
  await eventually(() => !bot.isSleeping)
  await world.ask('player_leave', { player: 'Alex' })
  const before = await world.ask('status')
  assert.ok(before.time < 23000)
  await click([2, 0, 0])
  await eventually(async () => (await world.ask('status')).time >= 24000)
  const passed = (await world.ask('status')).age - before.age
  assert.ok(passed >= 100 && passed < 24000 - before.time)
  await eventually(() => !bot.isSleeping)
  await is([2, 0, 0], 'red_bed', { occupied: false })
  assert.equal((await world.player(bot)).position[1], 64)
  assert.deepEqual(world.refusals(bot), [])
})

test('a sleeper who logs out frees the bed', async (scene) => {
  const { click, turnsTo } = hands(scene)
  await makeBed(scene, 13000)
  await click([2, 0, 0])
  await eventually(() => scene.bot.isSleeping)
  scene.bot.end()
  await turnsTo([3, 0, 0], 'red_bed', { occupied: false })
})

test('a blow wakes a sleeper, and a bed that is far, covered, taken or near a monster is refused', async (scene) => {
  const { world, bot, at } = scene
  const { click, set } = hands(scene)
  const lines = await makeBed(scene, 13000)
  await world.ask('add_player', { player: 'Sam' })
  await click([2, 0, 0])
  await eventually(() => bot.isSleeping)
  await world.ask('hurt', { player: bot.username, amount: 1, type: 'generic' })
  await eventually(() => !bot.isSleeping)
  async function refusal() {
    await click([2, 0, 0])
    return lines.at(-1)
  }
  await world.teleport(bot, at(-1.5, 0, 0.5))
  assert.match(await refusal(), /too far away/)
  await world.teleport(bot, at(0.5, 0, 0.5))
  await set([3, 1, 0], 'stone')
  assert.match(await refusal(), /obstructed/)
  await set([3, 1, 0], 'air')
  await world.fill(at(7, 0, -1), at(9, 2, 1), 'stone')
  await world.fill(at(8, 0, 0), at(8, 1, 0), 'air')
  await world.ask('spawn_entity', { kind: 'zombie', at: at(8.5, 0, 0.5) })
  assert.match(await refusal(), /monsters nearby/)
  await set([3, 0, 0], 'red_bed', { part: 'head', facing: 'east', occupied: true })
  assert.match(await refusal(), /occupied/)
})
