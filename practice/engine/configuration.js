// What a client is told before it enters the world: registries and tags.
const { VERSION, registry } = require('./registry')
const { TAG_LISTS } = require('./tags')

const GAME_PACK = { namespace: 'minecraft', id: 'core', version: VERSION }
const BRAND = 'crofter-practice'

/** @typedef {Record<string, {id: string, entries: {key: string, value: any}[]}>} Codec */

/** minecraft-data's registries, which were recorded from 1.21.3, brought up to 1.21.4. */
function registryCodec() {
  /** @type {Codec} */
  const codec = structuredClone(/** @type {any} */ (registry.loginPacket).dimensionCodec)
  const biomes = codec['minecraft:worldgen/biome']
  const recorded = new Map(biomes.entries.map(({ key, value }) => [key, value]))
  // Chunks number biomes as 1.21.4 does, with the pale garden among them.
  biomes.entries = registry.biomesArray.map(({ name }) => ({
    key: `minecraft:${name}`,
    value: recorded.get(`minecraft:${name}`) ?? recorded.get('minecraft:dark_forest'),
  }))
  // 1.21.4 made a biome's music a weighted list, and refuses the old form.
  for (const { value } of biomes.entries) delete value.value.effects.value.music
  return codec
}

/** The number by which packets name an entry, such as `registryId('damage_type', 'fall')`.
 * @param {string} kind @param {string} name */
function registryId(kind, name) {
  /** @type {Codec} */
  const codec = /** @type {any} */ (registry.loginPacket).dimensionCodec
  return codec[`minecraft:${kind}`].entries.findIndex(({ key }) => key === `minecraft:${name}`)
}

const REGISTRIES = Object.values(registryCodec())

/** The configuration phase, in the game's order. @param {import('./types').Connection} client @param {() => void} done */
function configure(client, done) {
  client.state = 'configuration'
  client.write('custom_payload', {
    channel: 'minecraft:brand',
    data: Buffer.from([BRAND.length, ...Buffer.from(BRAND)]),
  })
  client.write('feature_flags', { features: ['minecraft:vanilla'] })
  client.write('select_known_packs', { packs: [GAME_PACK] })
  client.once('select_known_packs', (/** @type {{packs: (typeof GAME_PACK)[]}} */ { packs }) => {
    // A real client has the game's own data, which is surer than our copy, and needs only the names in order.
    const hasData = packs.some(({ id, version }) => id === GAME_PACK.id && version === GAME_PACK.version)
    for (const { id, entries } of REGISTRIES) {
      client.write('registry_data', { id, entries: hasData ? entries.map(({ key }) => ({ key })) : entries })
    }
    client.write('tags', { tags: TAG_LISTS })
    client.once('finish_configuration', () => {
      client.state = 'play'
      done()
    })
    client.write('finish_configuration', {})
  })
}

module.exports = { configure, registryId }
