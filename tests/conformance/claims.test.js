const assert = require('node:assert/strict')
const { Vec3 } = require('vec3')
const { becomes, eventually, packets, practice } = require('./harness')

const test = practice()
const UP = new Vec3(0, 1, 0)

/** Alex claims the land from two blocks east of the bot. Returns what the bot is told from then on. */
async function claimEast({ world, bot, at }, more) {
  const [corner, otherCorner] = [at(2, 0, -4), at(9, 0, 4)].map(({ x, z }) => [x, z])
  await world.ask('set_manners', { manners: { claims: [{ owner: 'Alex', corner, otherCorner, ...more }] } })
  await world.settle(bot)
  const lines = []
  bot.on('messagestr', (text) => /joined|left the/.test(text) || lines.push(text))
  return lines
}

for (const [plugin, digging, placing, opening, harming] of [
  [
    'worldguard',
    "Hey! Sorry, but you can't break that block here.",
    "Hey! Sorry, but you can't place that block here.",
    "Hey! Sorry, but you can't open that here.",
    "Hey! Sorry, but you can't harm that here.",
  ],
  [
    'griefprevention',
    "You don't have Alex's permission to build here.",
    "You don't have Alex's permission to build here.",
    "You don't have Alex's permission to use that.",
    'That belongs to Alex.',
  ],
]) {
  test(`${plugin} refuses digging and building, and the client is put right`, async (scene) => {
    const { world, bot, at } = scene
    const lines = await claimEast(scene, { plugin })
    await bot.dig(bot.blockAt(at(2, -1, 0)))
    await becomes(() => bot.blockAt(at(2, -1, 0)).name, 'grass_block')
    await world.hold(bot, 'dirt')
    await assert.rejects(bot.placeBlock(bot.blockAt(at(2, -1, 0)), UP))
    await becomes(() => lines, [digging, placing])
    assert.deepEqual(await world.ask('changes', { by: bot.username }), [])
    await bot.placeBlock(bot.blockAt(at(1, -1, 0)), UP)
    assert.equal(await world.blockName(at(1, 0, 0)), 'dirt')
  })

  test(`${plugin} guards chests and animals`, async (scene) => {
    const { world, bot, at } = scene
    await world.setBlock(at(2, 0, 1), 'chest')
    const lines = await claimEast(scene, { plugin })
    await bot.activateBlock(bot.blockAt(at(2, 0, 1)))
    await becomes(() => lines, [opening])
    assert.equal((await world.player(bot)).windowOpen, false)
    await world.fill(at(2, 0, -2), at(4, 2, 0), 'glass')
    await world.fill(at(3, 0, -1), at(3, 1, -1), 'air')
    const id = await world.ask('spawn_entity', { kind: 'cow', at: at(3.5, 0, -0.5) })
    bot.attack(await eventually(() => bot.entities[id]))
    await becomes(() => lines, [opening, harming])
  })
}

test('a hoe does nothing in a claim, and only WorldGuard locks its doors', async (scene) => {
  const { world, bot, at } = scene
  await world.setBlock(at(2, 0, 1), 'oak_trapdoor')
  await world.hold(bot, 'wooden_hoe')
  for (const [plugin, open] of [
    ['worldguard', false],
    ['griefprevention', true],
  ]) {
    await scene.subtest(plugin, async () => {
      await claimEast(scene, { plugin })
      for (const cell of [at(2, -1, 0), at(2, 0, 1)]) await bot.activateBlock(bot.blockAt(cell))
      await world.settle(bot)
      assert.equal(await world.blockName(at(2, -1, 0)), 'grass_block')
      assert.equal((await world.block(at(2, 0, 1))).properties.open, open)
    })
  }
})

test("a claim's owner may dig in it", async (scene) => {
  const { world, bot, at } = scene
  await claimEast(scene, { plugin: 'worldguard', owner: bot.username })
  await bot.dig(bot.blockAt(at(2, -1, 0)))
  await becomes(() => world.blockName(at(2, -1, 0)), 'air')
})

test('a closed claim turns a player back at its edge', async (scene) => {
  const { world, bot, at } = scene
  const lines = await claimEast(scene, { plugin: 'worldguard', noEntry: true })
  const setbacks = packets(bot, 'position')
  await bot.lookAt(at(20, 1.6, 0.5), true)
  bot.setControlState('forward', true)
  await eventually(() => setbacks.length >= 3)
  assert.equal(lines[0], 'Hey! You are not permitted to enter this area.')
  assert.equal(Math.floor((await world.player(bot)).position[0]), at(1, 0, 0).x)
})

test('a stick names the owner, and shows corners that are not really there', async (scene) => {
  const { world, bot, at } = scene
  const lines = await claimEast(scene, { plugin: 'griefprevention' })
  await world.hold(bot, 'stick')
  await bot.activateBlock(bot.blockAt(at(2, -1, 0)))
  await becomes(() => lines, ['That block has been claimed by Alex.'])
  await becomes(() => [at(2, -1, 4), at(3, -1, 4)].map((cell) => bot.blockAt(cell).name), ['glowstone', 'gold_block'])
  assert.equal(await world.blockName(at(2, -1, 4)), 'grass_block')
})

test('spawn protection silently restores a block on its edge, and none beyond', async ({ world, bot, at }) => {
  await world.ask('set_manners', { manners: { spawnProtection: at(-1, 0, 0).x } })
  await world.settle(bot)
  const lines = packets(bot, 'system_chat')
  await bot.dig(bot.blockAt(at(-1, -1, 0)))
  await becomes(() => bot.blockAt(at(-1, -1, 0)).name, 'grass_block')
  await world.hold(bot, 'dirt')
  await assert.rejects(bot.placeBlock(bot.blockAt(at(-2, -1, 0)), UP))
  await bot.dig(bot.blockAt(at(0, -1, 2)))
  await becomes(
    async () => (await world.ask('changes', { by: bot.username })).map(({ position }) => position),
    [at(0, -1, 2).toArray()],
  )
  assert.deepEqual(
    lines.filter(({ content }) => !JSON.stringify(content).includes('multiplayer.player')),
    [],
  )
})
