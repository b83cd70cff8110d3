const assert = require('node:assert/strict')
const { createHash } = require('node:crypto')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { test } = require('node:test')
const { Vec3 } = require('vec3')
const { World, eventually, packets } = require('./harness')

const REAL_WORLDS = path.join(__dirname, '../../../shared/worlds')

async function withWorld(options, play) {
  const world = await new World().start({ rules: { difficulty: 'peaceful' }, ...options })
  try {
    await play(world)
    assert.equal(world.events.find(({ event }) => event === 'fault')?.text, undefined)
  } finally {
    await world.stop()
  }
}

/** Walks and jumps, turning at whatever is in the way, until the server has the bot 20 blocks from where it began. */
async function stroll(world) {
  const bot = await world.join('Walker')
  const where = async () => new Vec3(...(await world.player(bot)).position)
  const start = await where()
  let blockedTicks = 0
  bot.on('physicsTick', () => {
    const { isCollidedHorizontally: blocked, isInWater, yaw } = bot.entity
    bot.setControlState('jump', Boolean(blocked || isInWater))
    if (blocked && ++blockedTicks % 20 === 0) bot.look(yaw + 1.1, 0, true)
  })
  bot.setControlState('forward', true)
  await eventually(async () => (await where()).xzDistanceTo(start) > 20)
  assert.deepEqual(world.refusals(bot), [])
  assert.equal(bot.blockAt(start.offset(0, -1, 0)).name, await world.blockName(start.offset(0, -1, 0)))
  await world.setBlock(start, 'gold_block')
  await world.ask('save')
}

function fingerprints(folder) {
  return fs.readdirSync(folder, { recursive: true }).map((name) => {
    const file = path.join(folder, name)
    const stats = fs.statSync(file)
    return [name, stats.mtimeMs, stats.isFile() && createHash('sha256').update(fs.readFileSync(file)).digest('hex')]
  })
}

test('generated terrain can be walked', () => withWorld({ flat: false }, stroll))

for (const name of ['forest', 'snow']) {
  const source = path.join(REAL_WORLDS, name)
  const skip = !fs.existsSync(source) && `needs terrain made by the real game in ${source}`
  test(`the real ${name} world can be walked and changed, and its folder stays as it was`, { skip }, async (t) => {
    const saveDir = fs.mkdtempSync(path.join(os.tmpdir(), 'crofter-save-'))
    t.after(() => fs.rmSync(saveDir, { recursive: true }))
    const before = fingerprints(source)
    await withWorld({ flat: false, source, saveDir }, stroll)
    assert.ok(fs.readdirSync(path.join(saveDir, 'chunks')).length > 0)
    assert.deepEqual(fingerprints(source), before)
  })
}

test("a chunk is sent with light for its present blocks, in the game's byte order", () =>
  withWorld({}, async (world) => {
    await world.fill(new Vec3(1, 56, 0), new Vec3(1, 63, 0), 'air')
    const chunks = packets(world.connect('Viewer'), 'map_chunk')
    const { skyLight } = await eventually(() => chunks.find(({ x, z }) => x === 0 && z === 0))
    // The lowest lit section is y 48 to 63. A row is 8 bytes, and x=1 is the high half of the first.
    const rowAtY56 = skyLight[0].slice(8 * 128, 8 * 128 + 8)
    assert.deepEqual([...rowAtY56], [0xf0, 0, 0, 0, 0, 0, 0, 0])
  }))
