/** @import { Box, EntityBehaviour, Triple } from './types' */
/** @import { World } from './world' */
const { Vec3 } = require('vec3')
const { chunkKey } = require('./chunks')
const { Entity } = require('./entity')
const { overlap } = require('./physics')

/** @typedef {{kind: string, position: Triple, fields: Partial<Entity>, data: Record<string, unknown>}} Parked */

/** Every entity in the loaded chunks, players included. */
class Entities {
  /** By id. @type {Map<number, Entity>} */
  all = new Map()
  /** @type {Map<string, EntityBehaviour>} */
  behaviours = new Map()

  /** @param {World} world */
  constructor(world) {
    this.world = world
    /** The saved entities of chunks that are not loaded. @type {Record<number, Parked[]>} */
    this.parked = world.store.section('entities', () => ({}))
    world.hooks.chunkLoaded.add(({ x, z }) => {
      for (const { kind, position, fields, data } of this.parked[chunkKey(x, z)] ?? []) {
        this.add(Object.assign(new Entity(world, kind, new Vec3(...position), data), fields))
      }
      delete this.parked[chunkKey(x, z)]
    })
  }

  /** @param {string} kind @param {EntityBehaviour} behaviour */
  define(kind, behaviour) {
    this.behaviours.set(kind, behaviour)
  }

  /** @param {string} kind @param {Vec3} position @param {Record<string, unknown>} [data] */
  spawn(kind, position, data) {
    return this.add(new Entity(this.world, kind, position, data))
  }

  /** @param {Entity} entity */
  add(entity) {
    entity.removed = false
    this.all.set(entity.id, entity)
    this.behaviours.get(entity.kind)?.added?.(entity)
    return entity
  }

  /** Those whose boxes overlap a box. @param {Box} box */
  within(box) {
    return [...this.all.values()].filter((entity) => overlap(entity.box, box))
  }

  /** @param {Vec3} position @param {number} radius */
  near(position, radius) {
    return [...this.all.values()].filter((entity) => entity.position.distanceSquared(position) <= radius * radius)
  }

  tick() {
    for (const entity of this.all.values()) {
      if (entity.kind !== 'player' && !this.world.chunks.at(entity.position)) {
        this.#park(entity, this.parked)
        entity.remove()
        continue
      }
      entity.age++
      this.world.guard(() => this.behaviours.get(entity.kind)?.tick?.(entity))
    }
  }

  /** Every saved entity, loaded or not, by chunk. */
  snapshot() {
    const chunks = { ...this.parked }
    for (const entity of this.all.values()) this.#park(entity, chunks)
    return chunks
  }

  /** @param {Entity} entity @param {Record<number, Parked[]>} chunks */
  #park({ kind, position, uuid, yaw, age, health, objectData, equipment, data }, chunks) {
    if (!this.behaviours.get(kind)?.saved) return
    const key = chunkKey(Math.floor(position.x) >> 4, Math.floor(position.z) >> 4)
    const fields = { uuid, yaw, age, health, objectData, equipment }
    chunks[key] = [...(chunks[key] ?? []), { kind, position: position.toArray(), fields, data }]
  }
}

module.exports = { Entities }
