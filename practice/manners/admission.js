// Bans and the whitelist, with the game's own translated reasons.
/** @import { World } from '../engine/world' */
const { entryFor, mannersOf, sameName, switched } = require('./switches')

const NOT_WHITELISTED = { translate: 'multiplayer.disconnect.not_whitelisted' }

/** @param {World} world */
exports.server = (world) => {
  /** @param {string} name */
  const banOf = (name) => entryFor(mannersOf(world).bans, name)

  world.hooks.denyJoin.add(({ name, scripted }) => {
    const reason = banOf(name)
    if (reason !== undefined) return { translate: 'multiplayer.disconnect.banned.reason', with: [reason] }
    const { whitelist } = mannersOf(world)
    return whitelist && !scripted && !whitelist.some((listed) => sameName(listed, name)) ? NOT_WHITELISTED : undefined
  })

  // As in the game, a ban ends a visit at once and gives no reason then, and the whitelist is for later joins.
  switched.add(() => {
    for (const player of world.players.values()) {
      if (banOf(player.name) !== undefined) player.kick({ translate: 'multiplayer.disconnect.banned' })
    }
  })
}
