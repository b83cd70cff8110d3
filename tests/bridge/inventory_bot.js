// Mineflayer's inventory with no socket. Packets still pass through the version's real encoding, both ways.
const { registryOf } = require('../../bridge/patches')
require('../support/facts')
const { EventEmitter } = require('node:events')
const { createDeserializer, createSerializer } = require('minecraft-protocol')
const nbt = require('prismarine-nbt')
const { Vec3 } = require('vec3')
const { readEnchantments } = require('../../bridge/hands/stacks')
const { watchWindows } = require('../../bridge/windows/contents')
const { Work } = require('../../bridge/runtime/work')

/** As a data pack might number them: no version's own list is in this order. */
const ENCHANTMENTS = ['pack:vein_miner', 'aqua_affinity', 'silk_touch', 'efficiency', 'unbreaking', 'depth_strider']

function line(version, fromServer) {
  const serializer = createSerializer({ state: 'play', version, isServer: fromServer })
  const parser = createDeserializer({ state: 'play', version, isServer: !fromServer })
  return (name, params) => parser.parsePacketBuffer(serializer.createPacketBuffer({ name, params })).data.params
}

/** `server` hears the bot's packets as events, and answers with `send`. */
function wiredBot(version) {
  const registry = registryOf(version)
  const [down, up] = [line(version, true), line(version, false)]
  const server = Object.assign(new EventEmitter(), { heard: [] })
  const client = new EventEmitter()
  server.send = (name, params) => client.emit(name, down(name, params))
  client.write = (name, params) => {
    if (name === 'client_command') return setImmediate(() => client.emit('statistics'))
    const packet = up(name, params)
    server.heard.push({ name, at: performance.now(), ...packet })
    setImmediate(() => server.emit(name, packet))
  }
  const bot = Object.assign(new EventEmitter(), {
    _client: client,
    version,
    registry,
    supportFeature: registry.supportFeature,
    game: { gameMode: 'survival' },
    entity: { position: new Vec3(0, 0, 0), velocity: new Vec3(0, 0, 0), onGround: true, effects: {} },
    blockAt: () => null,
    getControlState: () => false,
    clearControlStates() {},
    swingArm: () => client.write('arm_animation', { hand: 0 }),
  })
  for (const plugin of ['inventory', 'simple_inventory']) require(`mineflayer/lib/plugins/${plugin}`)(bot, {})
  bot.quickBarSlot = 0
  readEnchantments(bot)
  watchWindows(bot)
  const hasRegistry = registry.version['>=']('1.21')
  const entries = ENCHANTMENTS.map((name) => ({ key: name.includes(':') ? name : `minecraft:${name}` }))
  if (hasRegistry) client.emit('registry_data', { id: 'minecraft:enchantment', entries })

  /** A stack as this version's server writes it. */
  function stack(name, itemCount = 1, enchantments = {}) {
    if (!name) return { present: false, itemCount: 0 }
    const item = { present: true, itemId: registry.itemsByName[name]?.id ?? name, itemCount }
    const levels = Object.entries(enchantments)
    if (!registry.supportFeature('itemsWithComponents')) {
      const listed = levels.map(([id, level]) => ({ id: nbt.string(`minecraft:${id}`), lvl: nbt.short(level) }))
      return {
        ...item,
        nbtData: levels.length ? nbt.comp({ Enchantments: nbt.list(nbt.comp(listed)) }, '') : undefined,
      }
    }
    const idOf = (key) => (hasRegistry ? ENCHANTMENTS.indexOf(key) : registry.enchantmentsByName[key].id)
    const data = { enchantments: levels.map(([key, level]) => ({ id: idOf(key), level })), showTooltip: true }
    const components = levels.length ? [{ type: 'enchantments', data }] : []
    return {
      ...item,
      addedComponentCount: components.length,
      removedComponentCount: 0,
      components,
      removeComponents: [],
    }
  }
  server.stateId = 0
  server.set = (slot, ...what) =>
    server.send('set_slot', { windowId: 0, stateId: server.stateId, slot, item: stack(...what) })
  const Block = require('prismarine-block')(registry)
  const block = (name) =>
    Object.assign(Block.fromStateId(registry.blocksByName[name].defaultState, 0), { position: new Vec3(1, 0, 0) })
  const work = new Work(bot, { job: 'job', start: [0, 0, 0], maxTravel: 0 }, () => {})
  return { bot, server, work, block }
}

module.exports = { wiredBot }
