// The figures are the game's own, as players have measured them.
const { registryOf } = require('../../bridge/patches')
require('../support/facts')
const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Vec3 } = require('vec3')
const { bodyOf } = require('../../bridge/travel/physics/body')
const { advance } = require('../../bridge/travel/physics/motion')

const registry = registryOf('1.21.4')
const Block = require('prismarine-block')(registry)
const EAST = -Math.PI / 2
const flat = (_x, y) => (y < 64 ? 'stone' : 'air')

/** Where a body that faces east is after each tick. `land` names the block at a place. */
function trail(keys, ticks, land = flat) {
  const entity = { position: new Vec3(0.5, 64, 0.5), velocity: new Vec3(0, -0.0784, 0), yaw: EAST, onGround: true }
  const body = bodyOf({ registry, entity: { ...entity, effects: {} }, inventory: { slots: [] } })
  const cells = { at: (...at) => ({ state: Block.fromStateId(registry.blocksByName[land(...at)].defaultState, 0) }) }
  return Array.from({ length: ticks }, () => {
    advance(body, { forward: false, back: false, jump: false, sprint: false, sneak: false, ...keys }, cells)
    return body.pos.clone()
  })
}

const near = (seen, expected, within) => assert.ok(Math.abs(seen - expected) <= within, `${seen}, not ${expected}`)

for (const [gait, keys, blocksASecond] of [
  ['walks', {}, 4.317],
  ['sprints', { sprint: true }, 5.612],
  ['sneaks', { sneak: true }, 1.295],
  ['sprints and jumps', { sprint: true, jump: true }, 7.127],
]) {
  test(`it ${gait} at ${blocksASecond} blocks a second`, () => {
    const places = trail({ forward: true, ...keys }, 181)
    near((places[180].x - places[120].x) / 3, blocksASecond, 0.002)
  })
}

test('a jump is 1.2522 blocks high and lasts 12 ticks', () => {
  const heights = trail({ jump: true }, 12).map(({ y }) => y - 64)
  near(Math.max(...heights), 1.2522, 0.0001)
  assert.equal(heights.indexOf(0), 11)
})

test('it climbs a ladder at 2.35 blocks a second', () => {
  const places = trail({ jump: true }, 60, (x, y) => (y < 64 ? 'stone' : x ? 'air' : 'vine'))
  near(places[59].y - places[39].y, 2.35, 0.005)
})

test('it steps on to a slab, and a block stops it', () => {
  const land = (x, y) => (y < 64 || x === 3 ? 'stone' : x === 2 && y === 64 ? 'stone_slab' : 'air')
  const { x, y } = trail({ forward: true }, 40, land).at(-1)
  near(x, 2.7, 1e-6)
  assert.equal(y, 64.5)
})

test('sneaking, it stays on an edge', () => {
  const { x, y } = trail({ forward: true, sneak: true }, 60, (x, y) => (y < 64 && x < 1 ? 'stone' : 'air')).at(-1)
  assert.ok(x > 1.2 && x < 1.3 && y === 64, `${x} ${y}`)
})
