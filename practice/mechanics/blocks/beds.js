// A bed sets its user's respawn point, and the night passes once everybody has slept for five seconds.
// Differs from the game: scripted players count among those who must sleep.
/** @import { Vec3 } from 'vec3' */
/** @import { BlockState } from '../../engine/states' */
/** @import { Player } from '../../engine/player' */
/** @import { Click, Placed } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { hasTwoParts } = require('../../engine/block-rules')
const { STEP, facingOf } = require('../../engine/faces')
const { skyDarkness } = require('../../engine/light')
const { boxAt } = require('../../engine/physics')
const { isOpaqueCube } = require('../../engine/surfaces')
const { footingByBed } = require('../survival/respawning')

const BED = /_bed$/
const DAY = 24_000
const DARK_ENOUGH = 4
const TICKS_TO_FALL_ASLEEP = 100
const [STANDING, SLEEPING] = [0, 2]
const LEAVE_BED_ANIMATION = 2
const MOVES = ['position', 'position_look', 'look', 'flying']

/** @param {Vec3} position @param {BlockState} state @returns {Placed} */
function otherEnd(position, state) {
  const step = STEP[facingOf(state)]
  return state.properties.part === 'foot'
    ? { position: position.plus(step), state: state.with({ part: 'head' }) }
    : { position: position.minus(step), state: state.with({ part: 'foot' }) }
}

/** @param {World} world */
exports.server = (world) => {
  const { blocks, hooks, clock } = world
  /** @type {Map<Player, {head: Vec3, foot: Vec3, since: number}>} */
  const sleepers = new Map()
  const isNight = () => skyDarkness(world) >= DARK_ENOUGH

  /** @param {Vec3[]} cells @param {boolean} occupied @param {Player} player */
  function occupy(cells, occupied, player) {
    for (const cell of cells) {
      const state = blocks.get(cell)
      if (BED.test(state.name)) blocks.set(cell, state.with({ occupied }), player.name)
    }
  }

  function announceSleepers() {
    const counts = [sleepers.size, world.players.size].map(String)
    const text =
      sleepers.size === world.players.size
        ? { translate: 'sleep.skipping_night' }
        : { translate: 'sleep.players_sleeping', with: counts }
    for (const player of world.players.values()) player.tell(text, { actionBar: true })
  }

  /** In the game's order, in which a bed that is merely too early or unsafe still sets the respawn point.
   * @param {Player} player @param {Vec3} head @param {Vec3} foot @returns {string | undefined} why not */
  function claim(player, head, foot) {
    if (blocks.get(head).properties.occupied) return 'occupied'
    const offsets = [head, foot].map((cell) => cell.offset(0.5, 0, 0.5).minus(player.position).abs())
    if (!offsets.some(({ x, y, z }) => x <= 3 && y <= 2 && z <= 3)) return 'too_far_away'
    if ([head, foot].some((cell) => isOpaqueCube(blocks.beside(cell, 'up')))) return 'obstructed'
    if (String(player.data.respawn?.bed) !== String(head.toArray()))
      player.tell({ translate: 'block.minecraft.set_spawn' })
    player.data.respawn = { bed: head.toArray() }
    if (!isNight()) return 'no_sleep'
    const near = world.entities.within(boxAt(head.offset(0.5, -5, 0.5), 16, 10))
    return near.some(({ type, health }) => type.type === 'hostile' && health > 0) ? 'not_safe' : undefined
  }

  /** @param {Click} click */
  function lieDown({ player, position, state }) {
    const other = otherEnd(position, state).position
    const [head, foot] = state.properties.part === 'head' ? [position, other] : [other, position]
    if (sleepers.has(player) || blocks.get(head).name !== state.name) return
    const refusal = claim(player, head, foot)
    if (refusal) return player.tell({ translate: `block.minecraft.bed.${refusal}` }, { actionBar: true })
    occupy([head, foot], true, player)
    player.height = 0.2
    player.setMetadata('pose', 'pose', SLEEPING)
    player.setMetadata('sleeping_pos', 'optional_block_pos', head)
    player.teleport(head.offset(0.5, 0.6875, 0.5))
    sleepers.set(player, { head, foot, since: world.age })
    announceSleepers()
  }

  /** Ends its sleep where it lies. @param {Player} player */
  function wake(player) {
    const bed = sleepers.get(player)
    if (!bed) return undefined
    sleepers.delete(player)
    occupy([bed.head, bed.foot], false, player)
    player.height = 1.8
    player.setMetadata('pose', 'pose', STANDING)
    player.setMetadata('sleeping_pos', 'optional_block_pos', undefined)
    player.show('animation', { entityId: player.id, animation: LEAVE_BED_ANIMATION })
    return bed
  }

  /** @param {Player} player */
  function getUp(player) {
    const bed = wake(player)
    if (bed) player.teleport(footingByBed(world, bed.head) ?? player.position)
  }

  blocks.define(BED, {
    orient: (state, { player }) => [state.with({ facing: player.facing })],
    use(click) {
      lieDown(click)
      return true
    },
  })
  hasTwoParts(blocks, BED, otherEnd)

  hooks.denyPacket.add(({ player, name }) => sleepers.has(player) && MOVES.includes(name))
  hooks.teleported.add(wake)
  hooks.left.add(getUp)
  hooks.hurt.add(({ entity }) => {
    for (const player of sleepers.keys()) if (player === entity) getUp(player)
  })
  world.onPacket('entity_action', (player, { actionId }) => {
    if (actionId !== 'stop_sleeping' || !sleepers.has(player)) return
    getUp(player)
    announceSleepers()
  })

  hooks.tick.add((age) => {
    if (!sleepers.size) return
    const asleep = [...sleepers.values()].filter(({ since }) => age - since >= TICKS_TO_FALL_ASLEEP)
    const nightPasses = asleep.length === world.players.size
    if (nightPasses && world.rules.daylightCycle) clock.time += DAY - (clock.time % DAY)
    for (const [player, { head }] of sleepers) {
      if (nightPasses || !isNight() || !BED.test(blocks.get(head).name)) getUp(player)
    }
  })
}
