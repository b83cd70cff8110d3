// What a client is told before it enters the world: registries and tags.
const { registry } = require('./registry')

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

/** @param {import('./types').Connection} client */
function configure(client) {
  client.write('feature_flags', { features: ['minecraft:vanilla'] })
}

module.exports = { configure, registryCodec, registryId }
