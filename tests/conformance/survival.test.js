const assert = require('node:assert/strict')
const { once } = require('node:events')
const { Vec3 } = require('vec3')
const { becomes, eventually, packets, practice } = require('./harness')

// Most of this is waiting, so the tests play side by side.
const test = practice({}, { together: true })

const hurts = (world, bot) => world.ask('hurts', { victim: bot.username })
const vitals = (world, bot, values) => world.ask('set_vitals', { player: bot.username, ...values })
const middle = (cell) => cell.offset(0.5, 0, 0.5)

/** The first `count` hurts of one type. */
function suffered(world, bot, type, count = 1) {
  return eventually(async () => {
    const found = (await hurts(world, bot)).filter((hurt) => hurt.type === type)
    return found.length >= count && found.slice(0, count)
  })
}

/** The damage of a drop from `height` onto the block beneath `cell`. */
async function drop(world, bot, cell, height) {
  const before = (await hurts(world, bot)).length
  await vitals(world, bot, { health: 20 })
  await world.teleport(bot, middle(cell).offset(0, height, 0))
  await eventually(async () => (await world.player(bot)).position[1] === cell.y && bot.entity.onGround)
  await world.settle(bot)
  await world.ticks(10)
  return (await hurts(world, bot)).slice(before).map(({ amount }) => amount)
}

test('a fall costs a point a block beyond three, less on hay and nothing in water', async ({ world, bot, at }) => {
  await world.setBlock(at(3, -1, 0), 'hay_block')
  await world.setBlock(at(6, -1, 0), 'water')
  const events = packets(bot, 'damage_event')
  assert.deepEqual(await drop(world, bot, at(0, 0, 0), 3), [])
  assert.deepEqual(await drop(world, bot, at(0, 0, 0), 10), [7])
  assert.deepEqual(await drop(world, bot, at(3, 0, 0), 10), [2])
  assert.deepEqual(await drop(world, bot, at(6, -1, 0), 10), [])
  const types = bot.registry.loginPacket.dimensionCodec['minecraft:damage_type'].entries
  assert.equal(types[events.find(({ entityId }) => entityId === bot.entity.id).sourceTypeId].key, 'minecraft:fall')
})

test('eating takes 32 ticks, and letting go early wastes nothing', async ({ world, bot }) => {
  await world.hold(bot, 'bread', 2)
  await vitals(world, bot, { food: 10, saturation: 0 })
  bot.activateItem()
  bot.deactivateItem()
  await world.ticks(40)
  assert.deepEqual(await world.inventory(bot), { bread: 2 })
  const { age } = await world.ask('status')
  bot.activateItem()
  await becomes(() => [bot.food, bot.foodSaturation, bot.heldItem.count], [15, 6, 1])
  assert.ok((await world.ask('status')).age - age >= 32)
})

test('a full player cannot eat, but can drink milk, which ends poison', async ({ world, bot }) => {
  await world.hold(bot, 'pufferfish')
  bot.activateItem()
  await world.ticks(40)
  assert.deepEqual(await world.inventory(bot), { pufferfish: 1 })
  await vitals(world, bot, { food: 19 })
  bot.activateItem()
  await suffered(world, bot, 'magic')
  await becomes(() => Object.keys(bot.entity.effects).length, 2)
  await world.hold(bot, 'milk_bucket')
  bot.activateItem()
  await becomes(() => [bot.heldItem.name, bot.entity.effects], ['bucket', {}])
})

test('sprinting makes hungry, and walking does not', async ({ world, bot, at }) => {
  await vitals(world, bot, { saturation: 0 })
  await bot.look(Math.PI, 0, true)
  bot.setControlState('forward', true)
  await eventually(() => bot.entity.position.z > at(0, 0, 15).z)
  bot.setControlState('sprint', true)
  const start = bot.entity.position.z
  await becomes(() => bot.food, 19)
  assert.ok(bot.entity.position.z - start > 39)
})

test('healing is paid for in food, and stops below 18', async ({ world, bot }) => {
  await vitals(world, bot, { health: 10, food: 18, saturation: 0 })
  await becomes(() => [bot.health, bot.food], [11, 17])
  await world.ticks(100)
  assert.equal(bot.health, 11)
})

test('starving leaves half a heart at normal difficulty', async ({ world, bot }) => {
  await vitals(world, bot, { health: 3, food: 0, saturation: 0 })
  const [first, second] = await suffered(world, bot, 'starve', 2)
  assert.equal(second.tick - first.tick, 80)
  await world.ticks(90)
  assert.equal(bot.health, 1)
})

test('lava sets a player alight until water puts them out', async ({ world, bot, at }) => {
  for (const [place, piece] of ['helmet', 'chestplate', 'leggings', 'boots'].entries()) {
    await world.give(bot, `diamond_${piece}`, 1, { slot: 5 + place })
  }
  await world.setBlock(at(3, -1, 0), 'lava')
  await world.setBlock(at(-3, -1, 0), 'water')
  await world.ask('teleport', { player: bot.username, to: middle(at(3, -1, 0)) })
  await world.teleport(bot, middle(at(0, 0, 0)))
  // Diamond stops 76% of lava's four points, and nothing of the burning.
  assert.equal((await suffered(world, bot, 'lava'))[0].amount.toFixed(2), '0.96')
  const [first, second] = await suffered(world, bot, 'on_fire', 2)
  assert.deepEqual([second.amount, second.tick - first.tick], [1, 20])
  await becomes(() => bot.entity.metadata[0] & 1, 1)
  await world.teleport(bot, middle(at(-3, -1, 0)))
  await becomes(() => bot.entity.metadata[0] & 1, 0)
})

test('air runs out under water, and comes back above it', async ({ world, bot, at }) => {
  await world.fill(at(3, -2, 0), at(3, -1, 0), 'water')
  await world.teleport(bot, middle(at(3, -2, 0)))
  const [first, second] = await suffered(world, bot, 'drown', 2)
  assert.deepEqual([first.amount, second.tick - first.tick], [2, 20])
  assert.ok(bot.entity.metadata[1] <= 0)
  await world.teleport(bot, middle(at(0, 0, 0)))
  await becomes(() => bot.entity.metadata[1], 300)
})

for (const [block, height, type, interval] of [
  ['stone', 1, 'in_wall', 10],
  ['magma_block', -1, 'hot_floor', 10],
  ['fire', 0, 'in_fire', 10],
  ['powder_snow', 0, 'freeze', 40],
]) {
  test(`${block} costs a point every ${interval} ticks`, async ({ world, bot, at }) => {
    await world.fill(at(0, Math.min(height, 0), 0), at(0, height, 0), block)
    const [first, second] = await suffered(world, bot, type, 2)
    assert.deepEqual([first.amount, second.tick - first.tick], [1, interval])
  })
}

test('walking through a berry bush and into a cactus hurts', async ({ world, bot, at }) => {
  await world.setBlock(at(0, 0, 2), 'sweet_berry_bush', { age: 2 })
  await world.setBlock(at(0, -1, 5), 'sand')
  await world.setBlock(at(0, 0, 5), 'cactus')
  await bot.look(Math.PI, 0, true)
  bot.setControlState('forward', true)
  await suffered(world, bot, 'sweet_berry_bush')
  await suffered(world, bot, 'cactus')
})

test('the void kills', async ({ world, bot, at }) => {
  const screens = packets(bot, 'death_combat_event')
  await world.ask('teleport', { player: bot.username, to: at(0, -200, 0) })
  await becomes(() => screens[0].message.value.translate.value, 'death.attack.outOfWorld')
})

test('death is announced and scatters the inventory, and life starts again at the spawn', async ({
  world,
  bot,
  at,
}) => {
  const lines = []
  bot.on('messagestr', (line) => lines.push(line))
  await world.give(bot, 'cobblestone', 70)
  await world.give(bot, 'iron_boots', 1, { slot: 8 })
  await vitals(world, bot, { food: 7 })
  const reborn = once(bot, 'spawn')
  await world.ask('teleport', { player: bot.username, to: middle(at(0, 30, 0)) })
  await reborn
  assert.deepEqual(await world.dropped(at(0, 0, 0)), { cobblestone: 70, iron_boots: 1 })
  assert.ok(lines.includes(`${bot.username} fell from a high place`))
  assert.deepEqual([bot.health, bot.food, bot.inventory.items()], [20, 20, []])
  await eventually(() => bot.entity.position.equals(new Vec3(0.5, 64, 0.5)) && bot.blockAt(bot.entity.position))
})

test('armour is put on with the use button, softens a blow and wears', async ({ world, bot }) => {
  await world.hold(bot, 'iron_chestplate')
  bot.activateItem()
  await becomes(() => [bot.inventory.slots[6].name, bot.heldItem], ['iron_chestplate', null])
  await world.ask('hurt', { player: bot.username, amount: 8, type: 'cactus' })
  assert.equal((await hurts(world, bot))[0].amount.toFixed(2), '7.36')
  assert.equal((await world.player(bot)).slots[6].damage, 2)
})

/** A scripted player two blocks south of the bot, with an item in hand and wound up. */
async function rival(world, bot, at, item) {
  const player = `Foe${bot.username}`
  await world.ask('add_player', { player })
  await world.ask('teleport', { player, to: middle(at(0, 0, 2)) })
  await world.ask('give', { player, item })
  await world.ticks(30)
  return player
}

test('a sword does its full damage only when wound up, and wears', async ({ world, bot, at }) => {
  await world.hold(bot, 'iron_sword')
  const victim = await rival(world, bot, at, 'stick')
  const target = await eventually(() => bot.players[victim].entity)
  bot.attack(target)
  await world.settle(bot)
  await world.ticks(15)
  bot.swingArm()
  bot.attack(target)
  await world.settle(bot)
  const [full, hasty] = await world.ask('hurts', { victim })
  assert.equal(full.amount, 6)
  assert.ok(hasty.amount < 3)
  assert.equal((await world.player(bot)).held.damage, 2)
})

test('a shield stops a blow from the front, and one from behind knocks back', async ({ world, bot, at }) => {
  await world.give(bot, 'shield', 1, { slot: 45 })
  await world.teleport(bot, middle(at(0, 0, 0)), { yaw: 0 })
  bot.activateItem(true)
  const player = await rival(world, bot, at, 'stone_sword')
  await world.ask('player_attack', { player, target: bot.username })
  assert.deepEqual(await hurts(world, bot), [])
  assert.equal((await world.player(bot)).slots[45].damage, 6)
  await world.ask('teleport', { player, to: middle(at(0, 0, -2)) })
  await world.ticks(20)
  await world.ask('player_attack', { player, target: bot.username })
  assert.equal((await hurts(world, bot))[0].amount, 5)
  await eventually(() => bot.entity.position.z > at(0, 0, 1.5).z)
})

test('an axe knocks a shield down', async ({ world, bot, at }) => {
  await world.give(bot, 'shield', 1, { slot: 45 })
  await world.teleport(bot, middle(at(0, 0, 0)), { yaw: 0 })
  const cooldowns = packets(bot, 'set_cooldown')
  bot.activateItem(true)
  const player = await rival(world, bot, at, 'wooden_axe')
  await world.ask('player_attack', { player, target: bot.username })
  await becomes(() => cooldowns.map(({ cooldownTicks }) => cooldownTicks), [100])
  assert.deepEqual(await hurts(world, bot), [])
  await world.ask('player_attack', { player, target: bot.username })
  await suffered(world, bot, 'player_attack')
})

test("a sword's sweep hits a bystander, and a falling blow is half as hard again", async ({ world, bot, at }) => {
  await world.hold(bot, 'stone_sword')
  const cows = []
  for (const x of [0, 1]) {
    cows.push(await world.ask('spawn_entity', { kind: 'cow', at: middle(at(x, 0, 2)), data: { still: true } }))
  }
  const healths = async () => (await world.entities('cow', at(0, 0, 0))).map(({ health }) => health)
  await world.ticks(20)
  bot.attack(await eventually(() => bot.entities[cows[0]]))
  await becomes(healths, [5, 9])
  await world.ticks(20)
  bot.setControlState('jump', true)
  do await bot.waitForTicks(1)
  while (bot.entity.onGround || bot.entity.velocity.y > -0.25)
  bot.attack(bot.entities[cows[1]])
  await becomes(healths, [5, 1.5])
})

test('the world hurts a scripted player only when a scene asks', async ({ world, bot, at }) => {
  const player = await rival(world, bot, at, 'stick')
  await world.setBlock(at(0, -1, 2), 'magma_block')
  await world.ticks(30)
  assert.deepEqual(await world.ask('hurts', { victim: player }), [])
  await world.ask('make_mortal', { player })
  await suffered(world, { username: player }, 'hot_floor')
})
