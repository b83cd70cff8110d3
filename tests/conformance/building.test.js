const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const nodeTest = require('node:test')
const nbt = require('prismarine-nbt')
const { hands } = require('./hands')
const { World, becomes, eventually, practice } = require('./harness')

const test = practice()

test('a door is placed whole, swings whole, lets the bot through, and drops once', async (scene) => {
  const { world, bot, at } = scene
  const { use, click, is, loot, set } = hands(scene)
  await use('oak_door', [0, -1, -2], 'up', [0.2, 1, 0.5])
  await is([0, 0, -2], 'oak_door', { half: 'lower', facing: 'north', hinge: 'left', open: false })
  await use('oak_door', [1, -1, -2], 'up', [0.2, 1, 0.5])
  await is([1, 1, -2], 'oak_door', { half: 'upper', facing: 'north', hinge: 'right' })
  await click([0, 1, -2], 'south')
  await is([0, 0, -2], 'oak_door', { open: true })
  bot.setControlState('forward', true)
  await eventually(async () => (await world.player(bot)).position[2] < at(0, 0, -3).z)
  bot.clearControlStates()
  assert.deepEqual(world.refusals(bot), [])
  await set([0, 1, -2], 'air')
  await set([1, -1, -2], 'air')
  await is([0, 0, -2], 'air')
  await is([1, 1, -2], 'air')
  await becomes(loot, { oak_door: 2 })
})

test('a door needs a floor and headroom, and an iron one does not open by hand', async (scene) => {
  const { use, click, is, set } = hands(scene)
  await set([2, 1, 0], 'stone')
  await use('oak_door', [2, -1, 0])
  await is([2, 0, 0], 'air')
  await use('oak_door', [2, 1, 0], 'west')
  await is([1, 1, 0], 'air')
  await use('iron_door', [0, -1, 2])
  await click([0, 0, 2], 'north')
  await is([0, 0, 2], 'iron_door', { open: false })
})

test('a gate opens away from the player, and a trapdoor takes the half that was clicked', async (scene) => {
  const { use, click, is, set } = hands(scene)
  await set([2, 0, 0], 'oak_fence_gate', { facing: 'west' })
  await click([2, 0, 0], 'west')
  await is([2, 0, 0], 'oak_fence_gate', { facing: 'east', open: true })
  await set([0, 0, 3], 'stone')
  await use('oak_trapdoor', [0, 0, 3], 'north', [0.5, 0.8, 0])
  await click([0, 0, 2])
  await is([0, 0, 2], 'oak_trapdoor', { facing: 'north', half: 'top', open: true })
  await use('oak_trapdoor', [0, 0, 3])
  await is([0, 1, 3], 'oak_trapdoor', { facing: 'north', half: 'bottom', open: false })
})

test('stairs face away and make corners, slabs double, and logs lie along the click', async (scene) => {
  const { use, is, set } = hands(scene)
  await set([3, 0, 0], 'oak_stairs', { facing: 'north' })
  await use('stone_stairs', [2, -1, 0])
  await is([2, 0, 0], 'stone_stairs', { facing: 'east', half: 'bottom', shape: 'outer_left' })
  await set([3, 0, 0], 'air')
  await set([1, 0, 0], 'oak_stairs', { facing: 'south' })
  await is([2, 0, 0], 'stone_stairs', { shape: 'inner_right' })
  await set([0, 0, 3], 'stone')
  await use('oak_stairs', [0, 0, 3], 'east', [1, 0.8, 0.5])
  await is([1, 0, 3], 'oak_stairs', { facing: 'south', half: 'top' })
  await use('oak_slab', [0, 0, 3], 'north', [0.5, 0.8, 0])
  await use('oak_slab', [0, 0, 2])
  await is([0, 0, 2], 'oak_slab', { type: 'top' })
  await use('oak_slab', [0, 1, 2], 'up', [0.5, 0.5, 0.5])
  await is([0, 1, 2], 'oak_slab', { type: 'double' })
  await use('oak_log', [0, 0, 3], 'west')
  await is([-1, 0, 3], 'oak_log', { axis: 'x' })
})

test('fences, panes and walls join what they should', async (scene) => {
  const { use, is, set } = hands(scene)
  await set([3, 0, 0], 'stone')
  await set([2, 0, 1], 'pumpkin')
  await set([2, 0, -1], 'oak_fence_gate', { facing: 'east' })
  await use('oak_fence', [2, -1, 0])
  await is([2, 0, 0], 'oak_fence', { east: true, north: true, south: false, west: false })
  await scene.world.fill(scene.at(-2, 0, -1), scene.at(-2, 0, 0), 'cobblestone_wall')
  await is([-2, 0, 0], 'cobblestone_wall', { north: 'low', south: 'none', up: true })
  await use('glass_pane', [-2, -1, 1])
  await is([-2, 0, 1], 'glass_pane', { north: true, south: false })
  await is([-2, 0, 0], 'cobblestone_wall', { north: 'low', south: 'low', up: false })
  await use('stone', [-2, 0, 0])
  await is([-2, 0, 0], 'cobblestone_wall', { north: 'tall', south: 'tall', up: false })
})

test('torches, ladders, lanterns and carpets need support, and pop off without it', async (scene) => {
  const { use, is, set, loot } = hands(scene)
  await set([3, 2, 0], 'oak_leaves', { persistent: true })
  await use('torch', [3, 2, 0], 'west')
  await is([2, 2, 0], 'air')
  await set([3, 2, 0], 'stone')
  await use('torch', [3, 2, 0], 'west')
  await use('ladder', [3, 2, 0], 'north')
  await use('lantern', [3, 2, 0], 'down')
  await use('red_carpet', [3, 2, 0])
  await is([2, 2, 0], 'wall_torch', { facing: 'west' })
  await is([3, 2, -1], 'ladder', { facing: 'north' })
  await is([3, 1, 0], 'lantern', { hanging: true })
  await set([3, 2, 0], 'air')
  await becomes(loot, { torch: 1, ladder: 1, lantern: 1, red_carpet: 1 })
})

test('a ladder can be climbed', async ({ world, bot, at }) => {
  await world.fill(at(0, 0, -1), at(0, 3, -4), 'stone')
  await world.fill(at(0, 0, 0), at(0, 3, 0), 'ladder', { facing: 'south' })
  await bot.look(0, 0, true)
  bot.setControlState('forward', true)
  await eventually(async () => (await world.player(bot)).position[2] < at(0, 0, -1).z)
  assert.deepEqual(world.refusals(bot), [])
})

test('an anvil lies across the view and takes the click, unless the player sneaks', async (scene) => {
  const { use, is } = hands(scene)
  await use('anvil', [2, -1, 0])
  await is([2, 0, 0], 'anvil', { facing: 'south' })
  await use('dirt', [2, 0, 0])
  await is([2, 1, 0], 'air')
  // Mineflayer's own sneak control sends a packet that servers accept only from 1.21.6.
  scene.bot._client.write('entity_action', { entityId: scene.bot.entity.id, actionId: 'start_sneaking', jumpBoost: 0 })
  await use('dirt', [2, 0, 0])
  await is([2, 1, 0], 'dirt')
})

const HOUSE = path.join(__dirname, '../../../shared/schematics/smallhouse1.schem')
const FITTED = ['shape', 'north', 'south', 'west', 'east', 'up']

nodeTest.test(
  'the corners and joins of a house that was built in the game come out as they did there',
  { skip: !fs.existsSync(HOUSE) && 'the real schematics in ../shared are absent' },
  async (context) => {
    const { Width, Length, Palette, BlockData } = nbt.simplify((await nbt.parse(fs.readFileSync(HOUSE))).parsed)
    const palette = Object.fromEntries(Object.entries(Palette).map(([state, index]) => [index, state]))
    const indices = []
    for (let at = 0; at < BlockData.length; at++) {
      indices.push(BlockData[at] >= 0 ? BlockData[at] : (BlockData[at] & 127) | (BlockData[++at] << 7))
    }
    const house = indices.map((index, cell) => {
      const [name, ...pairs] = palette[index].match(/[\w=]+/g).slice(1)
      const at = [cell % Width, 64 + Math.floor(cell / Width / Length), Math.floor(cell / Width) % Length]
      // The cauldron has lost its level since the house was saved.
      return { at, name, properties: name === 'cauldron' ? {} : Object.fromEntries(pairs.map((one) => one.split('='))) }
    })
    const unfitted = ({ properties }) => Object.entries(properties).filter(([key]) => !FITTED.includes(key))
    const world = await new World().start()
    context.after(() => world.stop())
    await world.ask('set_blocks', {
      blocks: house.map((block) => ({ ...block, properties: Object.fromEntries(unfitted(block)) })),
    })
    const built = house.filter(({ name }) => name !== 'air')
    const found = await Promise.all(built.map(({ at }) => world.block(at)))
    const wrong = built.filter(
      ({ name, properties }, index) =>
        found[index].name !== name ||
        Object.entries(properties).some(([key, value]) => String(found[index].properties[key]) !== value),
    )
    assert.equal(built.length, 3201)
    assert.deepEqual(wrong, [])
  },
)
