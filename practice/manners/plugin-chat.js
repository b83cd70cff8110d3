// Chat as plugins send it: system text with ranks and nicknames, and no sender's UUID.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */
/** @import { PluginChat } from './switches' */
const { entryFor, mannersOf } = require('./switches')

/** @param {PluginChat} chat @param {Player} player */
const shownName = (chat, player) => entryFor(chat.nicknames, player.name) ?? player.name

/** @param {World} world */
exports.server = (world) => {
  world.hooks.chat.add(({ player, text }) => {
    const { chat } = mannersOf(world)
    if (!chat) return false
    const rank = entryFor(chat.ranks, player.name)
    /** @type {Record<string, string>} */
    const parts = { rank: rank ? `[${rank}] ` : '', name: shownName(chat, player), text }
    world.announce(chat.format.replace(/\{(rank|name|text)\}/g, (_, part) => parts[part]))
    return true
  })

  world.hooks.whisper.add(({ player, to, text }) => {
    const { chat } = mannersOf(world)
    if (!chat) return false
    player.tell(`[me -> ${shownName(chat, to)}] ${text}`)
    to.tell(`[${shownName(chat, player)} -> me] ${text}`)
    return true
  })
}
