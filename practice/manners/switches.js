// Which manners are on. They mirror `Manners` in crofter/practice/manners.py, which checks them.
/** @import { World } from '../engine/world' */
const { Signal } = require('../engine/hooks')

/**
 * @typedef {object} LoginGate
 * @property {'en' | 'ru'} language
 * @property {boolean} [captcha]
 * @property {boolean} [holdHealth]
 * @property {boolean} [sessions]
 * @property {number} timeout Seconds.
 * @property {Record<string, string>} [accounts] Passwords by name, of those who registered earlier.
 *
 * @typedef {object} Claim
 * @property {string} owner
 * @property {[number, number]} corner x and z; a claim takes every height.
 * @property {[number, number]} otherCorner
 * @property {'worldguard' | 'griefprevention'} plugin
 * @property {boolean} [noEntry]
 *
 * @typedef {object} PluginChat
 * @property {string} format
 * @property {Record<string, string>} ranks
 * @property {Record<string, string>} nicknames
 *
 * @typedef {object} Manners
 * @property {LoginGate | null} [login]
 * @property {Claim[]} [claims]
 * @property {number} [spawnProtection]
 * @property {PluginChat | null} [chat]
 * @property {number} [resourcePacks]
 * @property {string[] | null} [whitelist]
 * @property {Record<string, string>} [bans] Reasons by name.
 * @property {number} [delayMs] There and back.
 * @property {boolean} [antiCheat]
 * @property {'zero' | 'random' | null} [hiddenSeed]
 * @property {number} [antiXray] Paper's engine mode, or 0.
 */

/** @type {Signal<void>} */
exports.switched = new Signal()

/** Ask at each use, since they may change while the world runs. @param {World} world @returns {Manners} */
exports.mannersOf = (world) => world.options.manners

/** @param {string} name @param {string} other */
function sameName(name, other) {
  return name.toLowerCase() === other.toLowerCase()
}
exports.sameName = sameName

/** @param {Record<string, string> | undefined} table @param {string} name in any case */
exports.entryFor = (table, name) => Object.entries(table ?? {}).find(([key]) => sameName(key, name))?.[1]

/** @param {World} world */
exports.server = (world) => {
  world.control('set_manners', (/** @type {{manners: Manners}} */ { manners }) => {
    world.options.manners = manners
    exports.switched.emit()
  })
}
