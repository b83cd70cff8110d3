// Shows each player the entities near them, and keeps what they see up to date.
/** @import { Vec3 } from 'vec3' */
/** @import { Entity } from '../engine/entity' */
/** @import { Player } from '../engine/player' */
/** @import { Slots } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { chunkKey } = require('../engine/chunks')
const { same, toWire } = require('../engine/stacks')

/** What viewers were last told; the position is in 4096ths of a block.
 * @typedef {{position: Vec3, yaw: number, pitch: number, onGround: boolean, equipment: Slots, at: number}} Shown */
/** @type {WeakMap<Entity, Shown>} */
const shown = new WeakMap()

/** @param {number} degrees */
const angle = (degrees) => (Math.floor((degrees * 256) / 360) << 24) >> 24

/** @param {Entity} entity @returns {Shown} */
function appearance({ position, yaw, pitch, onGround, equipment, world }) {
  const fine = position.scaled(4096).rounded()
  return { position: fine, yaw: angle(yaw), pitch: angle(pitch), onGround, equipment: [...equipment], at: world.age }
}

/** @param {Entity} entity @param {Slots} before */
function equipmentChanges({ equipment }, before) {
  return equipment.flatMap((stack, slot) => (same(stack, before[slot] ?? null) ? [] : [{ slot, item: toWire(stack) }]))
}

/** @param {Player} viewer @param {Entity} entity @param {Shown} last */
function sendSpawn(viewer, entity, last) {
  const entityId = entity.id
  viewer.send('spawn_entity', {
    entityId,
    objectUUID: entity.uuid,
    type: entity.type.id,
    ...last.position.scaled(1 / 4096),
    pitch: last.pitch,
    yaw: last.yaw,
    headPitch: last.yaw,
    objectData: entity.objectData,
    velocity: entity.wireVelocity,
  })
  if (entity.metadata.size) viewer.send('entity_metadata', { entityId, metadata: [...entity.metadata.values()] })
  const equipments = equipmentChanges(entity, [])
  if (equipments.length) viewer.send('entity_equipment', { entityId, equipments })
}

/** @param {Entity} entity @param {Shown} last @returns {Shown} */
function reportMovement(entity, last) {
  const now = appearance(entity)
  const { id: entityId, onGround } = entity
  const step = now.position.minus(last.position)
  const longest = Math.max(Math.abs(step.x), Math.abs(step.y), Math.abs(step.z))
  const turned = now.yaw !== last.yaw || now.pitch !== last.pitch
  const move = { entityId, dX: step.x, dY: step.y, dZ: step.z, yaw: now.yaw, pitch: now.pitch, onGround }
  if (longest > 0x7fff || onGround !== last.onGround) {
    const { position, velocity, yaw, pitch } = entity
    const speeds = { dx: velocity.x, dy: velocity.y, dz: velocity.z }
    entity.tellViewers('sync_entity_position', { entityId, ...position, ...speeds, yaw, pitch, onGround })
  } else if (longest) entity.tellViewers(turned ? 'entity_move_look' : 'rel_entity_move', move)
  else if (turned) entity.tellViewers('entity_look', move)
  if (now.yaw !== last.yaw) entity.tellViewers('entity_head_rotation', { entityId, headYaw: now.yaw })
  if (longest && entity.kind !== 'player') {
    entity.tellViewers('entity_velocity', { entityId, velocity: entity.wireVelocity })
  }
  const equipments = equipmentChanges(entity, last.equipment)
  if (equipments.length) entity.tellViewers('entity_equipment', { entityId, equipments })
  return now
}

/** @param {Player} viewer @param {Entity} entity */
function sees(viewer, entity) {
  const { x, z } = entity.position
  const range = Math.min(viewer.world.options.viewDistance * 16, entity.kind === 'item' ? 96 : 128)
  if (viewer === entity || Math.hypot(x - viewer.position.x, z - viewer.position.z) > range) return false
  return viewer.chunks.has(chunkKey(Math.floor(x) >> 4, Math.floor(z) >> 4))
}

/** @param {Entity} entity */
function track(entity) {
  const { world } = entity
  let last = shown.get(entity) ?? appearance(entity)
  const interval = entity.kind === 'player' ? 2 : (world.entities.behaviours.get(entity.kind)?.updateInterval ?? 3)
  if (!entity.viewers.size) last = appearance(entity)
  else if (world.age - last.at >= interval || entity.onGround !== last.onGround) last = reportMovement(entity, last)
  shown.set(entity, last)
  if (entity.unsentMetadata.size) {
    const metadata = [...entity.unsentMetadata].map((name) => entity.metadata.get(name))
    entity.show('entity_metadata', { entityId: entity.id, metadata })
    entity.unsentMetadata.clear()
  }
  for (const player of world.players.values()) {
    if (!sees(player, entity)) {
      if (entity.viewers.delete(player)) player.send('entity_destroy', { entityIds: [entity.id] })
    } else if (!entity.viewers.has(player)) {
      entity.viewers.add(player)
      sendSpawn(player, entity, last)
    }
  }
}

/** @param {World} world */
exports.server = (world) => {
  world.hooks.flush.add(() => {
    for (const entity of world.entities.all.values()) track(entity)
  })
  world.onPacket('arm_animation', (player, { hand }) => {
    player.tellViewers('animation', { entityId: player.id, animation: hand ? 3 : 0 })
  })
}
