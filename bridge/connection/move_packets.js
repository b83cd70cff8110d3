// Tells the server what changed in a tick, as the game's client does: the keys, the sprint, and then the move.

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('../travel/physics/motion').Keys} Keys */

const LEAST_MOVE = 2e-4
const TICKS_BETWEEN_REMINDERS = 20
const DEGREES = 180 / Math.PI
const DISMOUNT = 2

/** @type {Keys} */
const NO_KEYS = { forward: false, back: false, jump: false, sprint: false, sneak: false }
const KEYS = /** @type {(keyof Keys)[]} */ (Object.keys(NO_KEYS))

/** The look, in the protocol's degrees. @param {Bot['entity']} entity */
const lookOf = ({ yaw, pitch }) => ({
  yaw: Math.fround((Math.PI - yaw) * DEGREES),
  pitch: Math.fround(-pitch * DEGREES),
})

class Moves {
  #keys = NO_KEYS
  #sprinting = false
  #last = { x: 0, y: 0, z: 0, yaw: 0, pitch: 0, onGround: false, hasHorizontalCollision: false }
  #ticksSincePosition = 0

  /** @param {Bot} bot */
  constructor(bot) {
    this.bot = bot
    this.hasInput = 'packet_player_input' in bot.registry.protocol.play.toServer.types
    this.sneaksByAction = bot.registry.version['<']('1.21.6')
  }

  get isStill() {
    return !this.#sprinting && !KEYS.some((key) => this.#keys[key])
  }

  /** The server has a new player, with no key down. */
  forget() {
    this.#keys = NO_KEYS
    this.#sprinting = false
  }

  /** @param {Keys} keys @param {boolean} sprinting */
  sendKeys(keys, sprinting) {
    const { forward, back: backward, jump, sneak: shift, sprint } = keys
    if (this.sneaksByAction && shift !== this.#keys.sneak) this.#act(shift ? 'start_sneaking' : 'stop_sneaking')
    if (this.hasInput && KEYS.some((key) => keys[key] !== this.#keys[key])) {
      this.bot._client.write('player_input', { inputs: { forward, backward, jump, shift, sprint } })
    }
    if (sprinting !== this.#sprinting) this.#act(sprinting ? 'start_sprinting' : 'stop_sprinting')
    this.#keys = { ...keys }
    this.#sprinting = sprinting
  }

  /** @param {string} actionId */
  #act(actionId) {
    this.bot._client.write('entity_action', { entityId: this.bot.entity.id, actionId, jumpBoost: 0 })
  }

  /** @param {boolean} hasHorizontalCollision */
  sendMove(hasHorizontalCollision) {
    const { entity } = this.bot
    const { position, onGround } = entity
    const [last, look] = [this.#last, lookOf(entity)]
    const distance = Math.hypot(position.x - last.x, position.y - last.y, position.z - last.z)
    const moved = ++this.#ticksSincePosition >= TICKS_BETWEEN_REMINDERS || distance > LEAST_MOVE
    const turned = look.yaw !== last.yaw || look.pitch !== last.pitch
    const touched =
      onGround !== last.onGround || (this.hasInput && hasHorizontalCollision !== last.hasHorizontalCollision)
    Object.assign(last, moved && position, look, { onGround, hasHorizontalCollision })
    if (moved) this.#ticksSincePosition = 0
    if (moved || turned || touched)
      this.#write(moved ? (turned ? 'position_look' : 'position') : turned ? 'look' : 'flying')
  }

  /** A passenger says only where it looks. */
  sendRide() {
    Object.assign(this.#last, lookOf(this.bot.entity))
    this.#write('look')
    if (!this.hasInput) {
      this.bot._client.write('steer_vehicle', { sideways: 0, forward: 0, jump: this.#keys.sneak ? DISMOUNT : 0 })
    }
  }

  /** @param {number} teleportId */
  confirmTeleport(teleportId) {
    const { entity } = this.bot
    this.bot._client.write('teleport_confirm', { teleportId })
    Object.assign(this.#last, entity.position, lookOf(entity), { onGround: false, hasHorizontalCollision: false })
    this.#write('position_look')
  }

  /** @param {string} name */
  #write(name) {
    this.bot._client.write(name, { ...this.#last, flags: { ...this.#last } })
  }
}

module.exports = { DEGREES, KEYS, Moves, NO_KEYS, lookOf }
