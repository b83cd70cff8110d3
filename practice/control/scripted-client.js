// A scripted player's client. It is a real connection and is checked like any other, but it reads no chunks:
// to walk, it looks at the server's own blocks.
/** @import { Packet } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { createClient } = require('minecraft-protocol')
const { Vec3 } = require('vec3')
const { registryId } = require('../engine/configuration')
const { UserError } = require('../engine/errors')
const { move } = require('../engine/physics')
const { VERSION } = require('../engine/registry')
const { fromNbt, plain } = require('../engine/text')

const WALKING_SPEED = 0.2158
const JUMP = 0.42
const TICKS_STUCK = 60

class ScriptedClient {
  position = new Vec3(0, 0, 0)
  velocity = new Vec3(0, 0, 0)
  onGround = false
  width = 0.6
  height = 1.8
  yaw = 0
  pitch = 0
  placed = false
  /** Why the connection ended, once it has. @type {string | undefined} */
  ended
  /** @type {{to: Vec3, nearest: number, idle: number} | null} */
  walk = null
  #sequence = 0
  #acknowledged = 0
  #lastSent = ''

  /** @param {World} world @param {string} name */
  constructor(world, name) {
    this.world = world
    this.name = name
    const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[world.address] ?? world.address
    const checkTimeoutInterval = 60_000 * world.options.speed
    const { port } = world
    const quietly = { hideErrors: true, validateChannelProtocol: false }
    /** @type {import('../engine/types').Connection} */
    this.connection = createClient({ host, port, username: name, version: VERSION, checkTimeoutInterval, ...quietly })
    this.#listen()
  }

  #listen() {
    const { connection } = this
    /** @param {string} reason */
    const end = (reason) => {
      this.ended ??= reason
    }
    connection.on('disconnect', ({ reason }) =>
      end(plain(typeof reason === 'string' ? JSON.parse(reason) : fromNbt(reason))),
    )
    connection.on('kick_disconnect', ({ reason }) => end(plain(fromNbt(reason))))
    connection.on('error', (error) => end(error.message))
    connection.on('end', () => end('The connection closed'))
    connection.on('position', ({ teleportId, x, y, z, yaw, pitch }) => {
      Object.assign(this, { position: new Vec3(x, y, z), velocity: new Vec3(0, 0, 0), yaw, pitch, placed: true })
      this.#lastSent = ''
      connection.write('teleport_confirm', { teleportId })
    })
    connection.on(
      'update_health',
      ({ health }) => health <= 0 && connection.write('client_command', { actionId: 'perform_respawn' }),
    )
    connection.on('acknowledge_player_digging', ({ sequenceId }) => {
      this.#acknowledged = sequenceId
    })
    connection.on('system_chat', ({ content }) => this.#hear('system', null, plain(fromNbt(content))))
    connection.on('player_chat', (/** @type {Packet} */ { type, networkName, plainMessage }) => {
      const sender = plain(fromNbt(networkName))
      const whispered = type.chatType === registryId('chat_type', 'msg_command_incoming')
      if (sender !== this.name) this.#hear(whispered ? 'whisper' : 'chat', sender, plainMessage)
    })
  }

  /** @param {string} kind @param {string | null} sender @param {string} text */
  #hear(kind, sender, text) {
    this.world.report('heard', { name: this.name, kind, sender, text })
  }

  tick() {
    const { blocks, chunks } = this.world
    if (!this.placed || this.ended || !chunks.at(this.position)) return
    const ahead = this.walk?.to.minus(this.position)
    const distance = ahead ? Math.hypot(ahead.x, ahead.z) : 0
    const pace = distance ? Math.min(WALKING_SPEED / distance, 1) : 0
    const swimming = blocks.get(this.position.offset(0, 0.4, 0)).holdsWater
    this.velocity = new Vec3((ahead?.x ?? 0) * pace, swimming ? 0.1 : this.velocity.y, (ahead?.z ?? 0) * pace)
    if (this.walk && distance > 0.01) this.lookAt(this.walk.to.offset(0, 1.62, 0))
    const blocked = move(blocks, this, 0.6)
    this.velocity.y = blocked && (this.onGround || swimming) ? JUMP : (this.velocity.y - 0.08) * 0.98
    if (this.walk) {
      this.walk.idle = distance < this.walk.nearest - 0.01 ? 0 : this.walk.idle + 1
      this.walk.nearest = Math.min(this.walk.nearest, distance)
      if ((distance < 0.01 && (this.onGround || swimming)) || this.walk.idle > TICKS_STUCK) this.walk = null
    }
    this.sendMove()
  }

  sendMove() {
    const { position, yaw, pitch, onGround } = this
    const packet = { ...position, yaw, pitch, flags: { onGround } }
    if (JSON.stringify(packet) === this.#lastSent) return
    this.connection.write('position_look', packet)
    this.connection.write('tick_end', {})
    this.#lastSent = JSON.stringify(packet)
  }

  /** @param {Vec3} point */
  lookAt(point) {
    const { x, y, z } = point.minus(this.position.offset(0, 1.62, 0))
    this.yaw = (Math.atan2(-x, z) * 180) / Math.PI
    this.pitch = (Math.atan2(-y, Math.hypot(x, z)) * 180) / Math.PI
  }

  /** @param {() => unknown} done */
  async until(done) {
    await this.world.until(() => this.ended || done())
    if (this.ended) throw new UserError(`${this.name} was disconnected: ${this.ended}`)
  }

  /** Sends a block action and waits until the server has dealt with it. @param {string} name @param {Packet} packet */
  async act(name, packet) {
    const sequence = ++this.#sequence
    this.sendMove()
    this.connection.write(name, { ...packet, sequence })
    await this.until(() => this.#acknowledged >= sequence)
  }

  /** Waits until the server has read all that was sent so far; it acknowledges even a dig that is called off. */
  settle() {
    return this.act('block_dig', { status: 1, location: this.position.floored(), face: 0 })
  }
}

module.exports = { ScriptedClient }
