/** @import { Player } from './player' */
/** @import { Packet, Slots } from './types' */
/** @import { World } from './world' */
const { randomUUID } = require('node:crypto')
const { Vec3 } = require('vec3')
const { UserError } = require('./errors')
const { boxAt } = require('./physics')
const { registry } = require('./registry')
const { emptySlots } = require('./stacks')

const TOP_SPEED = new Vec3(3.9, 3.9, 3.9)

let lastId = 0

/** Change its fields freely: the players who see it are told at the end of the tick. */
class Entity {
  id = ++lastId
  /** @type {string} */
  uuid = randomUUID()
  /** In blocks a tick. */
  velocity = new Vec3(0, 0, 0)
  /** In degrees, as in the protocol: 0 is south and 90 is west. */
  yaw = 0
  /** In degrees; 90 is straight down. */
  pitch = 0
  onGround = false
  /** Ticks since it appeared. */
  age = 0
  health = 20
  removed = false
  /** The spawn packet's data field, such as a falling block's state. */
  objectData = 0
  /** Main hand, off hand, feet, legs, chest, head. @type {Slots} */
  equipment = emptySlots(6)
  /** @type {Set<Player>} */
  viewers = new Set()
  /** @type {Map<string, {key: number, type: string, value: unknown}>} */
  metadata = new Map()
  /** Names of the metadata that viewers have not been sent yet. @type {Set<string>} */
  unsentMetadata = new Set()

  /** @param {World} world @param {string} kind @param {Vec3} position of its feet @param {Record<string, any>} [data] */
  constructor(world, kind, position, data = {}) {
    if (!Object.hasOwn(registry.entitiesByName, kind)) throw new UserError(`There is no entity called "${kind}".`)
    this.world = world
    this.kind = kind
    this.type = registry.entitiesByName[kind]
    this.position = position
    this.width = this.type.width ?? 0
    this.height = this.type.height ?? 0
    /** Its mechanic's own state: plain JSON, saved with it. */
    this.data = data
  }

  get box() {
    return boxAt(this.position, this.width, this.height)
  }

  get eyes() {
    return this.position.offset(0, this.height * 0.85, 0)
  }

  /** The unit vector along which it looks. */
  get gaze() {
    const [yaw, pitch] = [this.yaw, this.pitch].map((degrees) => (degrees * Math.PI) / 180)
    return new Vec3(-Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch))
  }

  /** Its velocity as packets carry it. */
  get wireVelocity() {
    return this.velocity.min(TOP_SPEED).max(TOP_SPEED.scaled(-1)).scaled(8000).rounded()
  }

  /** @param {string} name from the kind's `metadataKeys` in minecraft-data
   * @param {string} type as the protocol names it: byte, int, float, boolean, pose, item_stack…
   * @param {unknown} value */
  setMetadata(name, type, value) {
    const key = this.type.metadataKeys?.indexOf(name) ?? -1
    if (key < 0) throw new Error(`A ${this.kind} has no metadata called ${name}`)
    if (this.metadata.has(name) && this.metadata.get(name)?.value === value) return
    this.metadata.set(name, { key, type, value })
    this.unsentMetadata.add(name)
  }

  /** One bit of the shared flags: 0x01 on fire, 0x02 sneaking, 0x08 sprinting. @param {number} bit @param {boolean} on */
  setFlag(bit, on) {
    const flags = Number(this.metadata.get('shared_flags')?.value ?? 0)
    this.setMetadata('shared_flags', 'byte', on ? flags | bit : flags & ~bit)
  }

  /** Sends a packet to the other players who see it. @param {string} name @param {Packet} packet */
  tellViewers(name, packet) {
    for (const viewer of this.viewers) viewer.send(name, packet)
  }

  /** As `tellViewers`, but a player gets it too. @param {string} name @param {Packet} packet */
  show(name, packet) {
    this.tellViewers(name, packet)
  }

  remove() {
    this.removed = true
    this.world.entities.all.delete(this.id)
    this.tellViewers('entity_destroy', { entityIds: [this.id] })
    this.viewers.clear()
  }
}

module.exports = { Entity }
