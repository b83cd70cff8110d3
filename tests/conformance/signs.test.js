const assert = require('node:assert/strict')
const { hands } = require('./hands')
const { becomes, packets, practice } = require('./harness')

const test = practice()

test('a sign is written on the side that was opened, and a newcomer reads it', async (scene) => {
  const { world, bot, at } = scene
  const { use, click, is } = hands(scene)
  const editors = packets(bot, 'open_sign_entity')
  await use('oak_sign', [2, -1, 0])
  await is([2, 0, 0], 'oak_sign', { rotation: 4 })
  bot.updateSign(bot.blockAt(at(2, 0, 0)), '§cKeep "out"\nПривет')
  await world.settle(bot)
  await world.teleport(bot, at(4.5, 0, 0.5))
  await click([2, 0, 0], 'east')
  bot.updateSign(bot.blockAt(at(2, 0, 0)), 'Behind', true)
  await world.settle(bot)
  assert.deepEqual(
    editors.map(({ isFrontText }) => isFrontText),
    [true, false],
  )
  const reader = await world.join('Reader', at(0, 0, 3))
  for (const one of [bot, reader]) {
    await becomes(() => one.blockAt(at(2, 0, 0)).getSignText(), ['Keep "out"\nПривет\n\n', 'Behind\n\n\n'])
  }
})

test('a sign that was not opened cannot be written on', async ({ world, bot, at }) => {
  await assert.rejects(world.ask('write_sign', { at: at(2, 0, 0), front: ['Mine'] }), /is air, not a sign/)
  await world.setBlock(at(2, 0, 0), 'oak_sign')
  await assert.rejects(world.ask('write_sign', { at: at(2, 0, 0), front: [...'12345'] }), /up to four lines/)
  await world.ask('write_sign', { at: at(2, 0, 0), front: ['Mine'] })
  bot.updateSign(bot.blockAt(at(2, 0, 0)), 'Ours')
  await becomes(() => world.refusals(bot), ['wrote on a sign that was not open'])
  assert.equal((await world.ask('sign', { at: at(2, 0, 0) })).front[0], 'Mine')
})
