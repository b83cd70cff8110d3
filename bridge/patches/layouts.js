// Packet layouts that minecraft-data has wrong. Those of item components follow ViaVersion's api/.
// Retired by a minecraft-data with which the tests in tests/bridge/ pass. Of these, only the dialog's
// packet has a report that we know of: https://github.com/PrismarineJS/minecraft-data/issues/1222
const { versionsByMinecraftVersion } = require('minecraft-data')
const { components, container, field, holder, list, optional } = require('./schema')

/** From the first version, up to but not including the second.
 * @type {[first: string, fixed: string | null, fix: (types: any, components: any, play: any) => void][]} */
const FIXES = [
  ['1.20.5', null, mendOptionalParts],
  ['1.20.5', '1.21', mendOldestFood],
  ['1.20.5', '1.21.2', mendBeforeConsumables],
  ['1.21.2', '1.21.4', mendBeforeItemModels],
  ['1.21.2', '1.21.4', mendBlast],
  ['1.21.5', null, mendMatchersAndPaintings],
  ['1.21.6', null, mendDialogClick],
  ['1.21.9', null, mendBees],
  ['1.21.11', null, mendTypedMatchers],
  ['26.1', null, mendHolders],
]

/** @param {any} layout A container. @param {string} name */
function remove(layout, name) {
  layout[1].splice(layout[1].indexOf(field(layout, name)), 1)
}

/** @param {unknown} key */
function oldTrimMaterial(key) {
  return container({
    assetName: 'string',
    ingredientId: 'varint',
    itemModelIndex: 'f32',
    overrideArmorAssets: list(container({ key, value: 'string' })),
    description: 'anonymousNbt',
  })
}

/** Each has a boolean before it. @param {any} types */
function mendOptionalParts(types) {
  field(types.ItemWrittenBookPage, 'filteredContent').type = optional('anonymousNbt')
  field(types.ItemBlockPredicate, 'nbt').type = optional('anonymousNbt')
  const range = container({ minValue: optional('string'), maxValue: optional('string') })
  field(types.ItemBlockProperty, 'value').type[1].fields.false = range
}

/** @param {any} _types @param {any} components */
function mendOldestFood(_types, { food }) {
  remove(food, 'usingConvertsTo')
}

/** @param {any} types @param {any} components */
function mendBeforeConsumables(types, { food, potion_contents }) {
  field(food, 'effects').type = list(container({ effect: 'ItemPotionEffect', probability: 'f32' }))
  remove(potion_contents, 'customName')
  types.ArmorTrimMaterial = oldTrimMaterial('varint')
  types.InstrumentData = container({ soundEvent: 'ItemSoundHolder', useDuration: 'varint', range: 'f32' })
}

/** @param {any} types @param {any} components */
function mendBeforeItemModels(types, components) {
  components.custom_model_data = 'varint'
  types.ArmorTrimMaterial = oldTrimMaterial('string')
  const pattern = container({ assetId: 'string', translationKey: 'string' })
  field(types.BannerPatternLayer, 'pattern').type = holder('patternId', pattern)
}

/** Its push is three doubles. @param {any} _types @param {any} _components @param {any} play */
function mendBlast(_types, _components, play) {
  field(play.toClient.types.packet_explosion, 'playerKnockback').type = optional('vec3f64')
}

/** @param {any} types */
function mendMatchersAndPaintings(types) {
  const matcher = container({ type: 'varint', predicate: 'anonymousNbt' })
  field(types.DataComponentMatchers, 'partialMatchers').type = list(matcher)
  for (const side of ['width', 'height']) field(types.EntityMetadataPaintingVariant, side).type = 'varint'
}

/** The fields have their length before them, not a boolean. @param {any} types */
function mendDialogClick(types) {
  field(types.packet_common_custom_click_action, 'nbt').type = 'ByteArray'
}

/** @param {any} _types @param {any} components */
function mendBees(_types, { bees }) {
  field(bees, 'bees').type[1].type[1].unshift({ name: 'entityType', type: 'varint' })
}

/** @param {any} types */
function mendTypedMatchers(types) {
  const matcher = container({ isPredicateType: 'bool', type: 'varint', predicate: 'anonymousNbt' })
  field(types.DataComponentMatchers, 'partialMatchers').type = list(matcher)
}

/** 26.1 no longer allows a name in place of a registry's entry, and allows a list in place of a tag.
 * @param {any} _types @param {any} components */
function mendHolders(_types, components) {
  Object.assign(components, {
    instrument: holder('instrumentId', 'InstrumentData'),
    jukebox_playable: holder('songId', 'JukeboxSongData'),
    provides_trim_material: holder('materialId', 'ArmorTrimMaterial'),
    damage_type: 'varint',
    'chicken/variant': 'varint',
    'chicken/sound_variant': 'varint',
    'zombie_nautilus/variant': 'varint',
    damage_resistant: 'IDSet',
    provides_banner_patterns: 'IDSet',
  })
  field(components.blocks_attacks, 'bypassedBy').type = optional('IDSet')
}

/** Each version's layouts are fixed when they are first read. */
function mendLayouts() {
  /** @param {string} version */
  const age = (version) => /** @type {any} */ (versionsByMinecraftVersion.pc[version])?.dataVersion
  /** Some versions share one file. */
  const fixed = new WeakSet()
  for (const [version, tables] of Object.entries(require('minecraft-data/data.js').pc)) {
    const due = FIXES.filter(([first, until]) => age(version) >= age(first) && !(until && age(version) >= age(until)))
    const load = Object.getOwnPropertyDescriptor(tables, 'protocol')?.get
    if (!due.length || !load) continue
    Object.defineProperty(tables, 'protocol', {
      get() {
        const protocol = load()
        if (!fixed.has(protocol)) for (const [, , fix] of due) fix(protocol.types, components(protocol), protocol.play)
        fixed.add(protocol)
        return protocol
      },
    })
  }
}

module.exports = { mendLayouts }
