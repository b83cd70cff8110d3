// Judges each tick's move by the keys that the client says are down, and sets back one that they cannot explain.
// What the server has changed may or may not have reached the client; a ping tells when it has.
/** @import { Blocks } from '../../engine/blocks' */
/** @import { Player } from '../../engine/player' */
/** @import { BlockState } from '../../engine/states' */
/** @import { Packet } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
/** @import { Input, Motion } from './prediction' */
const { Vec3 } = require('vec3')
const { useOf } = require('../../mechanics/survival/held-use')
const { mannersOf } = require('../switches')
const { canPredict, predict } = require('./prediction')

/** @typedef {{id: number, block?: {position: Vec3, before: BlockState}, knockback?: (velocity: Vec3) => Vec3, food?: number}} Update */

const TOLERANCE = 0.001
/** After a stretch that it cannot check, it needs a few ticks to learn the velocity again. */
const GRACE_TICKS = 10
const NEARBY = 5
const TOO_HUNGRY_TO_SPRINT = 6

/** @param {Player} player */
const isWatched = (player) => Boolean(mannersOf(player.world).antiCheat) && !player.scripted

/** @param {Player} player @param {string} reason */
function flag(player, reason) {
  player.world.report('refused', { name: player.name, reason: `anti-cheat: ${reason}` })
}

class MoveChecker {
  /** What the client has not yet confirmed, oldest first. @type {Update[]} */
  unconfirmed = []
  lastUpdate = 0
  pinged = 0
  /** The last update before the latest teleport. */
  teleportAfter = 0
  /** @type {Record<string, boolean>} */
  keys = {}
  crouched = false
  food = 20
  /** Unknown until the client first moves in a new place. @type {Motion | undefined} */
  motion
  moved = false
  isAnswering = false
  grace = 0

  /** @param {Player} player */
  constructor(player) {
    this.player = player
  }

  /** @param {Omit<Update, 'id'>} update */
  tell(update) {
    this.unconfirmed.push({ ...update, id: ++this.lastUpdate })
  }

  /** @param {number} id */
  confirm(id) {
    for (const { knockback, food } of this.unconfirmed.filter((update) => update.id <= id)) {
      if (knockback && this.motion) this.motion.velocity = knockback(this.motion.velocity)
      this.food = food ?? this.food
    }
    this.unconfirmed = this.unconfirmed.filter((update) => update.id > id)
  }

  /** The world and the velocity of a client that has had only the first `count` of the updates. @param {Motion} motion @param {number} count */
  asSeen(motion, count) {
    const real = this.player.world.blocks
    const unseen = this.unconfirmed.slice(count).flatMap((update) => update.block ?? [])
    /** @type {Blocks['at']} */
    const at = (x, y, z) =>
      unseen.find(({ position }) => position.equals(new Vec3(x, y, z)))?.before ?? real.at(x, y, z)
    const velocity = this.unconfirmed
      .slice(0, count)
      .reduce((now, { knockback }) => knockback?.(now) ?? now, motion.velocity)
    return { blocks: unseen.length ? /** @type {Blocks} */ ({ at }) : real, from: { ...motion, velocity } }
  }

  endTick() {
    const { player, keys, motion, moved } = this
    /** @type {Input} */
    const input = {
      ahead: Number(keys.forward ?? 0) - Number(keys.backward ?? 0),
      left: Number(keys.left ?? 0) - Number(keys.right ?? 0),
      yaw: player.yaw,
      jump: keys.jump,
      rested: true,
      sneak: keys.shift,
      crouched: this.crouched,
      sprinting: player.sprinting,
      using: Boolean(useOf(player)),
    }
    Object.assign(this, { crouched: keys.shift, moved: false })
    if (player.awaitedTeleport || !player.alive) return
    if (motion) this.check(motion, input)
    else if (moved) {
      this.motion = { position: player.position, velocity: new Vec3(0, 0, 0), onGround: player.onGround }
      this.grace = GRACE_TICKS
    }
  }

  /** @param {Motion} motion @param {Input} input */
  check(motion, input) {
    const { player } = this
    const { blocks } = player.world
    const isPlain = canPredict(blocks, motion.position) && canPredict(blocks, player.position)
    const fit = isPlain ? this.explain(motion, input) : undefined
    if (fit) {
      this.confirm(fit.lastReceived)
      this.motion = { ...fit.motion, position: player.position }
      if (!this.grace && input.sprinting && !this.maySprint(motion, fit.motion)) flag(player, 'an impossible sprint')
      this.grace = Math.max(0, this.grace - GRACE_TICKS / 2)
    } else if (!isPlain || this.grace) {
      const seen = player.position.minus(motion.position)
      this.motion = { ...predict(blocks, motion, input, seen), position: player.position, onGround: player.onGround }
      this.grace = isPlain ? this.grace - 1 : GRACE_TICKS
    } else {
      const expected = predict(blocks, motion, input).position.minus(motion.position)
      const spoken = (/** @type {Vec3} */ vector) =>
        vector
          .toArray()
          .map((part) => part.toFixed(3))
          .join(' ')
      const step = spoken(player.position.minus(motion.position))
      flag(
        player,
        `set back at ${spoken(motion.position)}, for a move of ${step} where its keys give ${spoken(expected)}`,
      )
      player.position = motion.position
      player.sendPosition()
    }
  }

  /** The first reading of the tick that ends where the client says. @param {Motion} before @param {Input} input */
  explain(before, input) {
    const { position, onGround } = this.player
    for (let count = 0; count <= this.unconfirmed.length; count++) {
      const { blocks, from } = this.asSeen(before, count)
      // The game's wait between two jumps is not on the wire.
      for (const rested of input.jump ? [true, false] : [true]) {
        const motion = predict(blocks, from, { ...input, rested })
        const fits = motion.position.distanceTo(position) <= TOLERANCE && motion.onGround === onGround
        if (fits) return { motion, lastReceived: this.unconfirmed[count - 1]?.id ?? 0 }
      }
    }
    return undefined
  }

  /** @param {Motion} before @param {Motion} after */
  maySprint(before, after) {
    const food = Math.max(this.food, ...this.unconfirmed.map((update) => update.food ?? 0))
    return this.keys.forward && food > TOO_HUNGRY_TO_SPRINT && !before.stopped && !after.wet
  }
}

/** @param {World} world */
function server(world) {
  const { hooks } = world
  /** @type {Map<Player, MoveChecker>} */
  const checkers = new Map()
  /** @param {Player} player */
  const checkerOf = (player) => {
    if (!isWatched(player)) checkers.delete(player)
    else if (!checkers.has(player)) checkers.set(player, new MoveChecker(player))
    return checkers.get(player)
  }
  /** @param {string} name @param {(checker: MoveChecker, packet: Packet) => void} handle */
  const on = (name, handle) =>
    world.onPacket(name, (player, packet) => {
      const checker = checkerOf(player)
      if (checker) handle(checker, packet)
    })

  on('player_input', (checker, { inputs }) => Object.assign(checker, { keys: inputs }))
  on('pong', (checker, { id }) => checker.confirm(id))
  on('tick_end', (checker) => checker.endTick())
  on('teleport_confirm', (checker) => {
    checker.isAnswering = true
    if (checker.player.awaitedTeleport) return
    checker.confirm(checker.teleportAfter)
    checker.motion = undefined
  })
  for (const name of ['position', 'position_look', 'look', 'flying']) {
    on(name, (checker) => Object.assign(checker, { moved: !checker.isAnswering, isAnswering: false }))
  }

  hooks.sent.add(({ player, name, packet }) => {
    const checker = checkers.get(player)
    if (!checker) return
    if (name === 'position') checker.teleportAfter = checker.lastUpdate
    if (name === 'update_health') checker.tell({ food: packet.food })
    if (name === 'entity_velocity' && packet.entityId === player.id) {
      checker.tell({
        knockback: () => new Vec3(packet.velocity.x, packet.velocity.y, packet.velocity.z).scale(1 / 8000),
      })
    }
    // A scene may send a blast that is no number, to see that the client survives it.
    if (
      name === 'explosion' &&
      packet.playerKnockback &&
      Object.values(packet.playerKnockback).every(Number.isFinite)
    ) {
      checker.tell({ knockback: (now) => now.plus(packet.playerKnockback) })
    }
  })
  hooks.blockChanged.add(({ position, before }) => {
    for (const [player, checker] of checkers) {
      if (player.position.distanceTo(position) < NEARBY) checker.tell({ block: { position, before } })
    }
  })
  // A client shows its own digging and placing at once.
  for (const hook of [hooks.dug, hooks.built]) {
    hook.add(({ player, position }) => {
      const checker = checkers.get(player)
      if (checker)
        checker.unconfirmed = checker.unconfirmed.filter((update) => !update.block?.position.equals(position))
    })
  }
  hooks.flush.add(() => {
    for (const [player, checker] of checkers) {
      if (checker.pinged < checker.lastUpdate) player.send('ping', { id: checker.lastUpdate })
      checker.pinged = checker.lastUpdate
    }
  })
  hooks.left.add((player) => checkers.delete(player))
}

module.exports = { flag, isWatched, server }
