const VERSION = '1.21.4'

/** The game's data, from minecraft-data. @type {import('prismarine-registry').RegistryPc} */
const registry = /** @type {any} */ (require('prismarine-registry'))(VERSION)

module.exports = { VERSION, registry }
