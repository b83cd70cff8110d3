// The game's damage types, read from the registry that clients are sent.
const nbt = require('prismarine-nbt')
const { UserError } = require('../../engine/errors')
const { registry } = require('../../engine/registry')

/** @typedef {{id: number, message_id: string, exhaustion: number, scaling: string}} DamageType */

/** @type {{key: string, value: import('prismarine-nbt').NBT}[]} */
const entries = /** @type {any} */ (registry.loginPacket).dimensionCodec['minecraft:damage_type'].entries
/** @type {Map<string, DamageType>} */
const TYPES = new Map(entries.map(({ key, value }, id) => [key.split(':')[1], { ...nbt.simplify(value), id }]))

const BYPASSES_ARMOUR = new Set(
  'on_fire in_wall cramming drown generic generic_kill starve fall freeze stalagmite magic out_of_world'.split(' '),
)

/** @param {string} name */
function damageType(name) {
  const type = TYPES.get(name)
  if (!type) throw new UserError(`There is no damage type called "${name}".`)
  return type
}

module.exports = { BYPASSES_ARMOUR, damageType }
