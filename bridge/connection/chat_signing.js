// Sends chat and commands as the game's client does from 1.19.3: signed in a chain, naming the lines last seen.
const { randomBytes, randomUUID, sign } = require('node:crypto')
const { computeChatChecksum, concat, takeOverSigning } = require('../patches/chat')
const { keepKeyFresh } = require('./account')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('./account').ChatKey} ChatKey */
/** @typedef {{children: number[], redirectNode?: number, extraNodeData?: {name: string, parser?: string}}} CommandNode */
/** @typedef {{nodes: CommandNode[], rootIndex: number}} CommandTree */

const WINDOW = 20
const MOST_UNACKNOWLEDGED = 64
// How a server says that it has dropped a line for its signature. It goes on doing so for as long as the bot stays.
const UNSIGNED = /^chat\.disabled\.(missingProfileKey|invalid_command_signature)$/
const BROKEN = /^chat\.disabled\.(expiredProfileKey|chain_broken|invalid_signature|out_of_order_chat)$/

/** The signatures of the last lines that one server has sent, which it keeps count of too. */
class LastSeen {
  /** Oldest first. @type {Buffer[]} */
  signatures = []
  unacknowledged = 0

  /** @param {Buffer} signature */
  add(signature) {
    if (this.signatures.at(-1)?.equals(signature)) return
    this.signatures = [...this.signatures, signature].slice(-WINDOW)
    this.unacknowledged++
  }

  /** How many have come since the server was last told. */
  takeOffset() {
    const offset = this.unacknowledged
    this.unacknowledged = 0
    return offset
  }

  /** One bit for each place in the window, which fills from its far end. */
  get acknowledged() {
    const bits = Buffer.alloc(3)
    bits.writeUIntLE(2 ** WINDOW - 2 ** (WINDOW - this.signatures.length), 0, bits.length)
    return bits
  }
}

class Chat {
  /** @type {ChatKey | undefined} */
  #key
  /** Set while this server has the key. @type {{id: string, index: number, key: ChatKey} | undefined} */
  #session
  #lastSeen = new LastSeen()
  /** @type {CommandTree | undefined} */
  #commands
  #latest = 0
  #knownMute = false

  /** @param {Bot} bot @param {import('../runtime/session').Emit} emit */
  constructor(bot, emit) {
    this.bot = bot
    /** @type {any} */
    this.client = bot._client
    this.client.once('playerJoin', () => {
      if (bot.supportFeature('useChatSessions')) this.#takeOver()
    })
    bot.on('message', (message, position) => {
      const key = message.translate ?? ''
      if (position === 'chat' || !(UNSIGNED.test(key) || BROKEN.test(key))) return
      // Joining again brings a new key and chain, but cannot help a bot that has no key to give.
      if (BROKEN.test(key) || this.#session || this.client.profileKeys) {
        emit('ended', { cause: 'kicked', reason: `${message}`, keys: [key] })
      } else if (!this.#knownMute) {
        this.#knownMute = true
        emit('muted', { key })
      }
    })
  }

  /** @param {string} line A command if it starts with a slash. */
  say(line) {
    // At 1.19 a line that overtakes a command is out of order, which only Mineflayer's own `chat` prevents.
    if (this.bot.supportFeature('chatCommandsQueuedToMainThread')) this.bot.chat(line)
    else if (!this.bot.supportFeature('useChatSessions')) this.client.chat(line)
    else if (line.startsWith('/')) this.#command(line.slice(1))
    else {
      const stamp = this.#stamp()
      this.#write('chat_message', { message: line, ...stamp, signature: this.#sign(line, stamp) })
    }
  }

  #takeOver() {
    const { client } = this
    this.#key = takeOverSigning(client)
    // Each server behind a proxy starts with no key and no lines.
    client.on('login', (/** @type {{onlineMode?: boolean}} */ { onlineMode = Boolean(client.cipher) }) => {
      this.#lastSeen = new LastSeen()
      this.#session = undefined
      // The key is certified for the account's UUID, and a server that knows the bot by another kicks for it.
      if (onlineMode && client.uuid.replaceAll('-', '') === client.session?.selectedProfile.id) this.#sendKey()
    })
    client.on('declare_commands', (/** @type {CommandTree} */ tree) => {
      this.#commands = tree
    })
    // Ahead of the listeners that read the line, since it counts even if they fail.
    client.prependListener('player_chat', (/** @type {{signature?: Buffer}} */ { signature }) => {
      if (signature) this.#lastSeen.add(signature)
      if (this.#lastSeen.unacknowledged <= MOST_UNACKNOWLEDGED) return
      client.write('message_acknowledgement', { count: this.#lastSeen.takeOffset() })
    })
    if (!this.#key) return
    keepKeyFresh(client, this.#key, (key) => {
      this.#key = key
      if (this.#session) this.#sendKey()
    })
  }

  #sendKey() {
    const key = this.#key
    if (!key) return
    this.#session = { id: randomUUID(), index: 0, key }
    this.client.write('chat_session_update', {
      sessionUUID: this.#session.id,
      expireTime: BigInt(key.expiresOn.getTime()),
      publicKey: key.public.export({ type: 'spki', format: 'der' }),
      signature: key.signatureV2,
    })
  }

  /** @param {string} command */
  #command(command) {
    const message = this.#commands && messageArgument(this.#commands, command)
    const twoPackets = this.bot.supportFeature('seperateSignedChatCommandPacket')
    if (twoPackets && !message) return this.client.write('chat_command', { command })
    const stamp = this.#stamp()
    const signature = message && this.#sign(message.text, stamp)
    const argumentSignatures = signature ? [{ argumentName: message.name, signature }] : []
    this.#write(twoPackets ? 'chat_command_signed' : 'chat_command', { command, ...stamp, argumentSignatures })
  }

  /** A server refuses a line that is older than the last, as it would be after the clock was set back. */
  #stamp() {
    this.#latest = Math.max(this.#latest, Date.now())
    return { timestamp: BigInt(this.#latest), salt: randomBytes(8).readBigInt64BE() }
  }

  /** @param {string} text @param {{timestamp: bigint, salt: bigint}} stamp */
  #sign(text, { timestamp, salt }) {
    const session = this.#session
    if (!session) return undefined
    const { signatures } = this.#lastSeen
    const link = concat('i32', 1, 'UUID', this.client.uuid, 'UUID', session.id, 'i32', session.index++)
    const body = concat('i64', salt, 'i64', timestamp / 1000n, 'i32', Buffer.byteLength(text), 'pstring', text)
    const covered = Buffer.concat([link, body, concat('i32', signatures.length), ...signatures])
    return sign('RSA-SHA256', covered, session.key.private)
  }

  /** Adds the lines last seen. @param {string} name @param {object} fields */
  #write(name, fields) {
    const { acknowledged, signatures } = this.#lastSeen
    const offset = this.#lastSeen.takeOffset()
    const byte = computeChatChecksum(signatures.map((signature) => ({ signature })))
    // minecraft-data has the checksum as a signed byte in some packets and an unsigned one in others.
    /** @type {{name: string, type: unknown}[]} */
    const layout = /** @type {any} */ (this.bot.registry).protocol.play.toServer.types[`packet_${name}`][1]
    const checksum = layout.some((each) => each.name === 'checksum' && each.type === 'i8') ? (byte << 24) >> 24 : byte
    this.client.write(name, { ...fields, offset, messageCount: offset, acknowledged, checksum })
  }
}

/**
 * The part of a command that this server takes as a player's message, and so wants signed. A plugin's /msg has none.
 * Every argument before it is one word in the commands that the bot sends.
 * @param {CommandTree} tree @param {string} command
 */
function messageArgument({ nodes, rootIndex }, command) {
  const words = command.split(' ')
  /** @type {CommandNode | undefined} */
  let node = nodes[rootIndex]
  for (let place = 0; node && place < words.length; place++) {
    /** @type {CommandNode[]} */
    const next = (node.redirectNode === undefined ? node : nodes[node.redirectNode]).children.map((each) => nodes[each])
    node =
      next.find(({ extraNodeData: data }) => !data?.parser && data?.name === words[place]) ??
      next.find(({ extraNodeData: data }) => data?.parser)
    if (node?.extraNodeData?.parser === 'minecraft:message') {
      return { name: node.extraNodeData.name, text: words.slice(place).join(' ') }
    }
  }
  return undefined
}

module.exports = { Chat }
