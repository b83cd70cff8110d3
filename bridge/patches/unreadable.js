// The libraries end the connection at one packet that they cannot read, and drop another in silence. Here each becomes
// the client's event `unreadable`, and the stream goes on.
// Retired by a minecraft-protocol that reports such packets and reads on; there is no upstream report.
const path = require('node:path')
const { field } = require('./schema')

/** @typedef {{kind: string, problem: string, windowId?: number, fault?: string}} Unreadable
 * `fault` is the stack of an error that came up in the bridge's own code, and not in a library's reading. */

const IN_A_WINDOW = ['window_items', 'set_slot']
// With bytes left over, an item was misread, and so is every item after it.
const WITH_ITEMS = [...IN_A_WINDOW, 'set_player_inventory', 'set_cursor_item', 'entity_equipment']

/** A state's readers outlive its parser. */
const guarded = new WeakSet()

/** @param {import('mineflayer').Bot} bot */
function skipUnreadable(bot) {
  // Each state has a new parser.
  bot._client.on('state', (state) => guardParser(bot, state))
  guardListeners(bot)
}

/** A stand-in takes the packet's place, so a bundle around it stays whole and in order.
 * @param {import('mineflayer').Bot} bot @param {string} state */
function guardParser(bot, state) {
  const { deserializer } = /** @type {any} */ (bot._client)
  refuseUnknownComponents(deserializer.proto.readCtx)
  const parse = deserializer.parsePacketBuffer.bind(deserializer)
  deserializer.parsePacketBuffer = (/** @type {Buffer} */ buffer) => {
    try {
      const packet = parse(buffer)
      const { name } = packet.data
      if (typeof name !== 'string') throw new Error(`this version has no packet ${name} in ${state}`)
      const left = buffer.length - packet.metadata.size
      if (left && WITH_ITEMS.includes(name)) throw new Error(`${left} bytes were left over`)
      return packet
    } catch (error) {
      const kind = nameOf(bot, state, buffer)
      const windowId = IN_A_WINDOW.includes(kind) ? buffer[1] : undefined
      const params = { kind, problem: problemOf(error), windowId }
      return { data: { name: 'unreadable', params }, metadata: { size: buffer.length }, buffer, fullBuffer: buffer }
    }
  }
}

/** Its length is unknown, and the parser would take what follows for further items. @param {any} readers */
function refuseUnknownComponents(readers) {
  const read = readers.SlotComponentType
  if (!read || guarded.has(readers)) return
  guarded.add(readers)
  readers.SlotComponentType = (/** @type {Buffer} */ buffer, /** @type {number} */ offset) => {
    const type = read(buffer, offset)
    if (typeof type.value !== 'string') throw new Error(`this version has no item component ${type.value}`)
    return type
  }
}

/** @param {import('mineflayer').Bot} bot @param {string} state @param {Buffer} buffer @returns {string} */
function nameOf(bot, state, buffer) {
  const { packet } = /** @type {any} */ (bot.registry).protocol[state].toClient.types
  const id = buffer[0] < 0x80 ? buffer[0] : buffer[0] - 0x80 + (buffer[1] << 7)
  const names = Object.entries(field(packet, 'name').type[1].mappings)
  return names.find(([key]) => Number(key) === id)?.[1] ?? 'unknown'
}

/** Some packets, such as a chunk, are read further by their listeners. @param {import('mineflayer').Bot} bot */
function guardListeners(bot) {
  const client = bot._client
  const emit = client.emit.bind(client)
  let reading = false
  // What the libraries report while they read is that packet's fault, and no reason to leave.
  bot.prependListener('error', (error) => {
    if (reading) throw error
  })
  client.emit = (event, ...args) => {
    const [packet, metadata] = args
    if (metadata?.name !== event || event === 'unreadable' || metadata.state === 'login') return emit(event, ...args)
    reading = true
    try {
      return emit(event, ...args)
    } catch (error) {
      const [problem, fault] = [problemOf(error), ownStackOf(error)]
      return emit('unreadable', { kind: event, problem, windowId: packet?.windowId, fault })
    } finally {
      reading = false
    }
  }
}

/** @param {unknown} error */
function ownStackOf(error) {
  const stack = error instanceof Error ? (error.stack ?? '') : ''
  const isOwn = (/** @type {string} */ line) =>
    line.includes(path.dirname(__dirname) + path.sep) && !line.includes('node_modules')
  const frames = stack.split('\n').filter((line) => line.startsWith('    at '))
  // The frames beneath this file's are those that delivered the packet.
  const delivery = frames.findIndex((line) => line.includes(__filename))
  return frames.slice(0, delivery < 0 ? undefined : delivery).some(isOwn) ? stack : undefined
}

/** @param {unknown} error */
const problemOf = (error) => String(error).replace('Read error for undefined : ', '')

module.exports = { skipUnreadable }
