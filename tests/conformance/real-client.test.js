// What the game's own client insists on and Mineflayer forgives. Chunks are decoded here from the protocol's
// description, not by the library that wrote them.
const assert = require('node:assert/strict')
const { once } = require('node:events')
const { after, before, test } = require('node:test')
const data = require('minecraft-data')('1.21.4')
const { createClient } = require('minecraft-protocol')
const nbt = require('prismarine-nbt')
const { World, eventually } = require('./harness')

const world = new World()
const received = []
const all = (name) => received.filter((packet) => packet.name === name).map(({ fields }) => fields)
const chunkAt = (x, z) => all('map_chunk').find((chunk) => chunk.x === x && chunk.z === z)
let client

before(async () => {
  // With random ticks, the leaves among the blocks below would decay while a slow machine sends the chunk.
  await world.start({ flat: false, seed: '7', spawn: [8, 200, 8], rules: { randomTickSpeed: 0 } })
  await world.ask('fill', { from: [8, 199, 8], to: [8, 199, 8], name: 'chest' })
  // More kinds of block than a section's own palette can list.
  const kinds = data.blocksArray.filter(({ boundingBox, name }) => boundingBox === 'block' && !/chest|bed$/.test(name))
  const blocks = kinds
    .slice(0, 300)
    .map(({ name }, index) => ({ name, at: [16 + (index & 15), 160 + (index >> 8), (index >> 4) & 15] }))
  await world.ask('set_blocks', { blocks, quiet: true })
  client = createClient({
    host: '127.0.0.1',
    port: world.port,
    username: 'Human',
    version: '1.21.4',
    checkTimeoutInterval: 1e6,
  })
  const write = client.write.bind(client)
  client.write = (name, fields) => write(name, name === 'select_known_packs' ? all(name)[0] : fields)
  client.on('packet', (fields, { name, state, size }, _, whole) =>
    received.push({ name, state, fields, spare: whole.length - size }),
  )
  client.on('chunk_batch_finished', () => write('chunk_batch_received', { chunksPerTick: 9 }))
  await once(client, 'update_health')
  await world.ask('add_player', { player: 'Alex' })
  await world.ask('player_say', { player: 'Alex', text: 'hello' })
  await world.ask('player_toss', { player: 'Alex', item: 'apple', count: 1 })
  await eventually(() => chunkAt(0, 0) && chunkAt(1, 0) && all('map_chunk').length >= 25 && all('player_chat').length)
})

after(() => {
  client.end()
  return world.stop()
})

/** One paletted container. Returns its values. */
function readContainer(reader, count, { fewestBits, mostBits, directBits }) {
  const varint = () => {
    let value = 0
    for (let shift = 0; ; shift += 7) {
      const byte = reader.bytes[reader.at++]
      value |= (byte & 127) << shift
      if (byte < 128) return value
    }
  }
  const stated = reader.bytes[reader.at++]
  const bits = stated > mostBits ? directBits : stated && Math.max(stated, fewestBits)
  const palette = stated > mostBits ? null : Array.from({ length: stated ? varint() : 1 }, varint)
  const each = Math.floor(64 / bits)
  const longs = varint()
  assert.equal(longs, bits ? Math.ceil(count / each) : 0)
  const start = reader.at
  reader.at += longs * 8
  return Array.from({ length: count }, (_, index) => {
    if (!bits) return palette[0]
    const long = reader.bytes.readBigUInt64BE(start + 8 * Math.floor(index / each))
    const value = Number(BigInt.asUintN(bits, long >> BigInt((index % each) * bits)))
    return palette ? palette[value] : value
  })
}

function readSections({ chunkData }) {
  const reader = { bytes: chunkData, at: 0 }
  const sections = Array.from({ length: 24 }, () => {
    reader.at += 2
    const filled = chunkData.readInt16BE(reader.at - 2)
    const states = readContainer(reader, 4096, { fewestBits: 4, mostBits: 8, directBits: 15 })
    return { filled, states, biomes: readContainer(reader, 64, { fewestBits: 1, mostBits: 3, directBits: 7 }) }
  })
  assert.equal(reader.at, chunkData.length)
  return sections
}

test('packets come in the order that the client needs, with no bytes to spare', () => {
  const names = (state) => [...new Set(received.filter((packet) => packet.state === state).map(({ name }) => name))]
  assert.deepEqual(names('login'), ['compress', 'success'])
  const configuration = ['custom_payload', 'feature_flags', 'select_known_packs', 'registry_data', 'tags']
  assert.deepEqual(names('configuration'), [...configuration, 'finish_configuration'])
  const needed = ['login', 'position', 'game_state_change', 'update_view_position', 'chunk_batch_start', 'map_chunk']
  assert.deepEqual(
    names('play').filter((name) => needed.includes(name)),
    needed,
  )
  assert.equal(names('play')[0], 'login')
  assert.equal(all('game_state_change')[0].reason, 'level_chunks_load_start')
  assert.deepEqual(
    received.filter(({ spare }) => spare !== 0),
    [],
  )
})

test('a player is listed before they appear or speak', () => {
  const listed = received.findIndex(
    ({ name, fields }) => name === 'player_info' && fields.data[0].player.name === 'Alex',
  )
  const { uuid } = received[listed].fields.data[0]
  assert.ok(received.findIndex(({ fields }) => fields.objectUUID === uuid) > listed)
  assert.ok(received.findIndex(({ fields }) => fields.senderUuid === uuid) > listed)
})

test("registries name the client's own data, and tags have the numbers of this version", () => {
  const registries = Object.fromEntries(all('registry_data').map(({ id, entries }) => [id.slice(10), entries]))
  assert.equal(Object.keys(registries).length, 12)
  assert.ok(
    Object.values(registries)
      .flat()
      .every(({ value }) => value === undefined),
  )
  assert.deepEqual(
    registries['worldgen/biome'].map(({ key }) => key.slice(10)),
    data.biomesArray.map(({ name }) => name),
  )
  const lists = all('tags')[0].tags
  const tag = (kind, name) =>
    lists
      .find(({ tagType }) => tagType === `minecraft:${kind}`)
      .tags.find(({ tagName }) => tagName === `minecraft:${name}`).entries
  assert.ok(tag('block', 'climbable').includes(data.blocksByName.ladder.id))
  assert.ok(tag('block', 'mineable/axe').includes(data.blocksByName.pale_oak_log.id))
  assert.ok(tag('item', 'pickaxes').every((id) => data.items[id].name.endsWith('_pickaxe')))
  assert.ok(tag('damage_type', 'is_fire').some((id) => registries.damage_type[id].key === 'minecraft:lava'))
  // The client refuses to start when its registries mention a tag that it was not sent.
  const sent = new Set(lists.flatMap(({ tags }) => tags.map(({ tagName }) => `#${tagName}`)))
  const mentioned = JSON.stringify(data.loginPacket.dimensionCodec).match(/#minecraft:[\w/]+/g)
  assert.deepEqual(
    mentioned.filter((name) => !sent.has(name)),
    [],
  )
})

test('chunks decode exactly, with true counts, heights, light and block entities', () => {
  for (const chunk of [chunkAt(0, 0), chunkAt(1, 0), chunkAt(-1, -1)]) {
    for (const { filled, states, biomes } of readSections(chunk)) {
      assert.ok(states.every((id) => data.blocksByStateId[id]) && biomes.every((id) => data.biomes[id]))
      assert.equal(
        filled > 0,
        states.some((id) => id !== 0),
      )
    }
    for (const kind of ['sky', 'block']) {
      const mask = BigInt(chunk[`${kind}LightMask`][0] ?? 0)
      assert.ok(mask < 1n << 26n)
      assert.equal(chunk[`${kind}Light`].length, mask.toString(2).replaceAll('0', '').length)
      assert.ok(chunk[`${kind}Light`].every((section) => section.length === 2048))
    }
  }
  assert.equal(new Set(readSections(chunkAt(1, 0))[14].states).size, 301)
  const heights = nbt.simplify(chunkAt(0, 0).heightmaps).MOTION_BLOCKING
  const column = 8 * 16 + 8
  const long = heights[Math.floor(column / 7)]
  assert.equal(heights.length, 37)
  assert.equal(
    Number((((BigInt(long[0]) << 32n) | BigInt(long[1] >>> 0)) >> BigInt((column % 7) * 9)) & 511n),
    200 + 64,
  )
  assert.deepEqual(
    chunkAt(0, 0).blockEntities.map(({ x, y, z, type }) => [x, y, z, type]),
    [[8, 199, 8, 1]],
  )
})

test("text and signs hold no four-byte character, which Java's NBT reader refuses", async () => {
  await world.ask('announce', { text: 'smile 😀' })
  await world.ask('fill', { from: [10, 199, 8], to: [10, 199, 8], name: 'oak_sign' })
  await world.ask('write_sign', { at: [10, 199, 8], front: ['smile 😀'] })
  for (const name of ['system_chat', 'tile_entity_data']) {
    const sent = await eventually(() => JSON.stringify(all(name)).match(/smile [^"\\]*/))
    assert.equal(sent[0], `smile ${'\ufffd'.repeat(6)}`)
  }
})
