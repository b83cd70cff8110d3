// Flags what no client's hands do: acting after the move, out of sequence, too fast, or where it does not look.
/** @import { Player } from '../../engine/player' */
/** @import { Packet } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { Vec3 } = require('vec3')
const { digRate } = require('../../mechanics/digging')
const { flag, isWatched } = require('./movement')

const [START, FINISH] = [0, 2]
/** 275 ms, in whole ticks. */
const TICKS_BETWEEN_DIGS = 6
const REACH = 4.5
const ACTION_PACKETS = ['block_dig', 'block_place', 'use_item', 'use_entity']

/** Whether a ray meets a block's cell within reach. @param {Vec3} eyes @param {Vec3} gaze @param {Vec3} cell */
function meets(eyes, gaze, cell) {
  const spans = /** @type {const} */ (['x', 'y', 'z']).map((axis) =>
    [-0.01, 1.01].map((side) => (cell[axis] + side - eyes[axis]) / gaze[axis]).sort((a, b) => a - b),
  )
  return Math.max(0, ...spans.map(([near]) => near)) <= Math.min(REACH, ...spans.map(([, far]) => far))
}

class Hands {
  ticks = 0
  /** @type {number | undefined} */
  sequence
  hasMoved = false
  hasActed = false
  isAnswering = false
  /** @type {Record<string, boolean>} */
  keys = {}
  finishedAt = -Infinity
  /** @type {{cell: Vec3, since: number, rate: number} | undefined} */
  digging
  /** Clicks that missed by the last look; the tick's own look may still hit. @type {{cell: Vec3, eyes: Vec3}[]} */
  unaimed = []

  /** @param {Player} player */
  constructor(player) {
    this.player = player
  }

  /** @param {string} name @param {Packet} packet */
  act(name, { status, location, sequence }) {
    const { player } = this
    if (this.hasMoved) flag(player, `${name} after the tick's move`)
    this.hasActed = true
    if (name === 'use_entity' || (name === 'block_dig' && status !== START && status !== FINISH)) return
    if (sequence !== (this.sequence ?? sequence - 1) + 1) flag(player, `sequence ${sequence} after ${this.sequence}`)
    this.sequence = sequence
    if (!location) return
    const cell = new Vec3(location.x, location.y, location.z)
    if (!meets(player.eyes, player.gaze, cell)) this.unaimed.push({ cell, eyes: player.eyes })
    if (name === 'block_dig') this.dig(status, cell)
  }

  /** It counts in the client's ticks, so that a stalled machine is not taken for a cheat. @param {number} status @param {Vec3} cell */
  dig(status, cell) {
    const { player, digging, ticks } = this
    if (status === START) {
      if (ticks - this.finishedAt < TICKS_BETWEEN_DIGS) flag(player, 'no pause between two digs')
      this.digging = { cell, since: ticks, rate: digRate(player, cell) }
      return
    }
    if (!digging || (ticks - digging.since + 1) * digging.rate < 1 - 1e-6) flag(player, 'dug too fast')
    Object.assign(this, { finishedAt: ticks, digging: undefined })
  }

  endTick() {
    const { player, digging } = this
    for (const { cell, eyes } of this.unaimed.splice(0)) {
      if (!meets(eyes, player.gaze, cell)) flag(player, `touched ${cell.toArray().join(' ')} without looking at it`)
    }
    if (digging) digging.rate = Math.max(digging.rate, digRate(player, digging.cell))
    Object.assign(this, { hasMoved: false, hasActed: false, ticks: this.ticks + 1 })
  }
}

/** @param {World} world */
exports.server = (world) => {
  /** @type {WeakMap<Player, Hands>} */
  const all = new WeakMap()
  // Asked before the game acts on the packet. It only flags, as the plugins do at first.
  world.hooks.denyPacket.add(({ player, name, packet }) => {
    if (!isWatched(player)) return void all.delete(player)
    const hands = all.get(player) ?? new Hands(player)
    all.set(player, hands)
    if (ACTION_PACKETS.includes(name)) hands.act(name, packet)
    else if (name === 'tick_end') hands.endTick()
    else if (name === 'player_input') hands.keys = packet.inputs
    else if (name === 'teleport_confirm') hands.isAnswering = true
    else if (/^(position|look|flying)/.test(name))
      Object.assign(hands, { hasMoved: !hands.isAnswering, isAnswering: false })
    else if (name === 'pong' && hands.hasActed) flag(player, 'acted between two ticks')
    else if (name === 'window_click' && (player.sprinting || Object.values(hands.keys).includes(true))) {
      flag(player, 'clicked in a window with a key down')
    }
  })
}
