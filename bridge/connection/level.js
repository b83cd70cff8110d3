// Which level the server has put the bot in, as its login and respawn packets and its clock tell.
const { Vec3 } = require('vec3')
const { handle } = require('../runtime/operations')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {{name: string | null, seed: string | null, type: string, byPortal: boolean}} Level */

/** @type {WeakMap<Bot, Level>} */
const levels = new WeakMap()

/**
 * The hashed seed came with 1.15 and the name with 1.16. A server that hides its seed sends 0.
 * @param {any} packet @param {boolean} byPortal @returns {Level}
 */
function levelOf(packet, byPortal) {
  const { name, worldName, hashedSeed, dimension } = packet.worldState ?? packet
  const seed = String(hashedSeed ?? 0)
  // From 1.16 the name says it all, and the type may be a whole compound.
  const named = name ?? worldName ?? null
  return { name: named, seed: seed === '0' ? null : seed, type: named ? '' : String(dimension), byPortal }
}

/** @param {Bot} bot @param {() => void} onEntry Hears each login, and each respawn that may be in another world. */
function watchLevel(bot, onEntry) {
  const client = bot._client
  /** @param {Level} level */
  function enter(level) {
    levels.set(bot, level)
    bot.time.age = /** @type {any} */ (undefined)
    onEntry()
    bot._client.emit('entered_level')
  }
  // Ahead of those that revive the bot and unload its chunks.
  client.prependListener('login', (packet) => enter(levelOf(packet, false)))
  client.prependListener('respawn', (packet) => {
    const [before, level] = [levels.get(bot), levelOf(packet, true)]
    const isElsewhere = before?.name !== level.name || before.type !== level.type
    // A seed that is made up changes at every death.
    if (!isElsewhere && (before.seed === level.seed || bot.health <= 0)) return
    enter(level)
    // Mineflayer keeps the chunks when two levels are of one type.
    for (const { chunkX, chunkZ } of isElsewhere ? bot.world.getColumns() : []) {
      bot.world.unloadColumn(Number(chunkX), Number(chunkZ))
    }
  })
}

/** @param {Bot} bot */
function level(bot) {
  const { name = null, seed = null, byPortal = false } = levels.get(bot) ?? {}
  return { name, seed, by_portal: byPortal, dimension: bot.game.dimension, ...timeAndPlace(bot) }
}

/** @param {Bot} bot */
function timeAndPlace(bot) {
  const has_things = Boolean(bot.inventory?.slots.some(Boolean))
  return { age: bot.time?.age ?? null, position: bot.entity?.position.floored().toArray(), has_things }
}

/** Null where the chunk is not loaded. @param {Bot} bot @param {Op.NamesAtQuery} request */
function namesAt(bot, { cells }) {
  return cells.map((cell) => bot.blockAt(new Vec3(...cell), false)?.name ?? null)
}

handle('LevelQuery', level)
handle('NamesAtQuery', namesAt)

module.exports = { timeAndPlace, watchLevel }
