const { registry } = require('../../engine/registry')

/** A sound as packets name it. minecraft-data counts sounds from 1 and the game from 0. It goes by number because
 * minecraft-protocol leaves a byte of the named form unwritten, which garbles the packet at random.
 * @param {string} name */
const soundCalled = (name) => ({ soundId: /** @type {any} */ (registry).soundsByName[name].id - 1 })

module.exports = { soundCalled }
