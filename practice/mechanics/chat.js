// Chat and the commands that need no rank, as an offline vanilla server sends them: unsigned, with the sender's UUID.
// Differs from the game: there are no selectors and no completion.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */
const { registryId } = require('../engine/configuration')
const { toNbt } = require('../engine/text')

const LONGEST_LINE = 256
const SPAM_PER_LINE = 20
const SPAM_LIMIT = 200
const LINES_LOGGED = 10_000
const WHISPERS = ['msg', 'tell', 'w']

/** @param {string} text */
const hasIllegalCharacters = (text) => [...text].some((letter) => letter < ' ' || letter === '§' || letter === '\x7f')

/** @param {Player} sender @param {string} text @param {string} kind a chat type @param {Player} [target] */
function chatPacket(sender, text, kind, target) {
  return {
    senderUuid: sender.uuid,
    // Only signed messages are numbered.
    index: 0,
    plainMessage: text,
    timestamp: BigInt(Date.now()),
    salt: 0n,
    previousMessages: [],
    filterType: 0,
    type: { chatType: registryId('chat_type', kind) },
    networkName: toNbt(sender.name),
    networkTargetName: target && toNbt(target.name),
  }
}

/** @param {Player} player @param {string} line without its slash */
function runCommand(player, line) {
  const { world } = player
  const [, name, rest] = /^(\S*) ?(.*)$/s.exec(line) ?? []
  if (world.hooks.command.ask({ player, name, rest })) return
  const [, addressee, text] = /^(\S+) (.+)$/s.exec(rest) ?? []
  const message = WHISPERS.includes(name) ? text : name === 'me' && rest
  if (message && message.length > LONGEST_LINE) {
    const lengths = [message.length, LONGEST_LINE].map(String)
    player.tell({ translate: 'argument.message.too_long', with: lengths, color: 'red' })
  } else if (WHISPERS.includes(name) && text) {
    const to = [...world.players.values()].find((other) => other.name.toLowerCase() === addressee.toLowerCase())
    if (!to) return player.tell({ translate: 'argument.entity.notfound.player', color: 'red' })
    if (world.hooks.whisper.ask({ player, to, text })) return
    player.send('player_chat', chatPacket(player, text, 'msg_command_outgoing', to))
    to.send('player_chat', chatPacket(player, text, 'msg_command_incoming'))
  } else if (name === 'me' && rest) {
    world.sendAll('player_chat', chatPacket(player, rest, 'emote_command'))
  } else if (name === 'list') {
    const names = [...world.players.keys()]
    player.tell({ translate: 'commands.list.players', with: [String(names.length), '20', names.join(', ')] })
  } else {
    player.tell({ translate: 'command.unknown.command', color: 'red' })
  }
}

/** @param {World} world */
exports.server = (world) => {
  /** @type {{player: string, text: string, command: boolean, tick: number}[]} */
  const log = []
  /** The tick at which each player's spam counter is back at nought. @type {WeakMap<Player, number>} */
  const calmAt = new WeakMap()

  /** @param {Player} player @param {string} text @param {boolean} command */
  function hear(player, text, command) {
    const line = { player: player.name, text: command ? `/${text}` : text, command, tick: world.age }
    if (log.push(line) > LINES_LOGGED) log.shift()
    if (!command && text.length > LONGEST_LINE) {
      return player.kick({
        translate: 'disconnect.genericReason',
        with: ['Failed to decode packet serverbound/minecraft:chat'],
      })
    }
    if (hasIllegalCharacters(text)) return player.kick({ translate: 'multiplayer.disconnect.illegal_characters' })
    if (command) runCommand(player, text)
    else if (!world.hooks.chat.ask({ player, text })) world.sendAll('player_chat', chatPacket(player, text, 'chat'))
    const spam = Math.max((calmAt.get(player) ?? 0) - world.age, 0) + SPAM_PER_LINE
    calmAt.set(player, world.age + spam)
    // Scripted players are let off, as operators are, so that a scene can hold a burst of chat.
    if (spam > SPAM_LIMIT && !player.scripted) player.kick({ translate: 'disconnect.spam' })
  }

  world.onPacket('chat_message', (player, { message }) => hear(player, message, false))
  world.onPacket('chat_command', (player, { command }) => hear(player, command, true))
  world.onPacket('chat_command_signed', (player, { command }) => hear(player, command, true))
  world.control('chat_log', () => log)
}

exports.hasIllegalCharacters = hasIllegalCharacters
exports.LONGEST_LINE = LONGEST_LINE
