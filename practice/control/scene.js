// Control operations that set a scene.
/** @import { Properties, Text, Triple } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { Vec3 } = require('vec3')
const { UserError } = require('../engine/errors')
const { registry } = require('../engine/registry')
const { withComponents, stackLimit, stackOf } = require('../engine/stacks')
const { stateOf } = require('../engine/states')
const { loadedCells, loadedPoint, wholeNumber } = require('./validation')

/** @typedef {{name: string, properties?: Properties}} Block */
/**
 * @typedef {object} Items
 * @property {string} item @property {number} [count] @property {number} [damage]
 * @property {Record<string, number> | null} [enchantments] @property {string | null} [customName]
 * @property {Record<string, number> | null} [contents] Of a shulker box or a bundle.
 */

/** @param {Items} items @returns {import('../engine/types').Stack} */
function stackFrom({ item, count = 1, damage = 0, enchantments, customName, contents }) {
  const stack = stackOf(item, wholeNumber(count, 'count', 1, 2304), wholeNumber(damage, 'damage', 0, 9999))
  for (const [name, level] of Object.entries(enchantments ?? {})) {
    if (!Object.hasOwn(registry.enchantmentsByName, name))
      throw new UserError(`There is no enchantment called "${name}".`)
    wholeNumber(level, `level of ${name}`, 1, 255)
  }
  if (contents && !/(shulker_box|bundle)$/.test(item)) throw new UserError(`Nothing can be put in ${item}.`)
  const inside = Object.entries(contents ?? {}).map(([name, many]) =>
    stackOf(name, wholeNumber(many, `count of ${name}`, 1, stackLimit(stackOf(name)))),
  )
  return withComponents(stack, {
    enchantments: enchantments ?? {},
    customName: String(customName ?? ''),
    contents: inside,
  })
}

/** @param {World} world */
exports.server = (world) => {
  const { blocks } = world

  world.control('fill', async (/** @type {Block & {from: Triple, to: Triple, quiet?: boolean}} */ request) => {
    const state = stateOf(request.name, request.properties)
    const cells = await loadedCells(world, request.from, request.to)
    blocks.together(() => {
      for (const cell of cells) blocks.set(cell, state, 'scene', request)
    })
  })

  world.control('set_blocks', async (/** @type {{blocks: (Block & {at: Triple})[], quiet?: boolean}} */ request) => {
    const states = request.blocks.map(({ name, properties }) => stateOf(name, properties))
    const cells = await Promise.all(request.blocks.map(async ({ at }) => [...(await loadedCells(world, at, at))][0]))
    blocks.together(() => {
      for (const [index, cell] of cells.entries()) blocks.set(cell, states[index], 'scene', request)
    })
  })

  world.control('give', (/** @type {Items & {player: string, slot?: number | null}} */ request) => {
    const { inventory } = world.playerNamed(request.player)
    const stack = stackFrom(request)
    if (request.slot !== undefined && request.slot !== null) {
      wholeNumber(stack.count, 'count for one slot', 1, stackLimit(stack))
      inventory.slots[wholeNumber(request.slot, 'slot', 5, 45)] = stack
      return
    }
    const before = [...inventory.slots]
    if (!inventory.add(stack)) return
    Object.assign(inventory.slots, before)
    throw new UserError(`${request.player} has no room for ${stack.count} ${stack.name}.`)
  })

  world.control('clear_inventory', (/** @type {{player: string}} */ { player }) => {
    world.playerNamed(player).inventory.slots.fill(null)
  })

  world.control(
    'teleport',
    async (/** @type {{player: string, to: Triple, yaw?: number, pitch?: number}} */ request) => {
      const to = await loadedPoint(world, request.to)
      const player = world.playerNamed(request.player)
      player.teleport(to, request.yaw ?? undefined, request.pitch ?? undefined)
      // The scene is set once the client knows, but a frozen client must not hold it up for ever.
      const deadline = world.age + 100 * world.options.speed
      await world.until(() => !player.awaitedTeleport || player.removed || world.age > deadline)
    },
  )

  world.control(
    'set_vitals',
    (/** @type {{player: string, health?: number, food?: number, saturation?: number}} */ request) => {
      const player = world.playerNamed(request.player)
      for (const vital of /** @type {const} */ (['health', 'food', 'saturation'])) {
        const value = request[vital] ?? undefined
        if (value !== undefined) player[vital] = wholeNumber(value, vital, vital === 'health' ? 1 : 0, 20)
      }
    },
  )

  world.control('drop_item', async (/** @type {Items & {at: Triple}} */ request) => {
    const stack = stackFrom(request)
    wholeNumber(stack.count, 'count', 1, stackLimit(stack))
    return world.dropItem(await loadedPoint(world, request.at), stack, { velocity: new Vec3(0, 0, 0) }).id
  })

  world.control(
    'spawn_entity',
    async (/** @type {{kind: string, at: Triple, data?: Record<string, unknown>}} */ request) => {
      if (request.kind === 'item' || !world.entities.behaviours.has(request.kind)) {
        throw new UserError(`The practice world cannot spawn a "${request.kind}".`)
      }
      return world.entities.spawn(request.kind, await loadedPoint(world, request.at), request.data).id
    },
  )

  world.control('kick', (/** @type {{player: string, reason: Text}} */ { player, reason }) => {
    world.playerNamed(player).kick(reason)
  })

  world.control('announce', (/** @type {{text: Text}} */ { text }) => world.announce(text))
  world.control('save', () => world.save())

  world.control('wait_ticks', (/** @type {{ticks: number}} */ { ticks }) => {
    const end = world.age + wholeNumber(ticks, 'count of ticks', 0, 1e9)
    return world.until(() => world.age >= end)
  })
}

exports.stackFrom = stackFrom
