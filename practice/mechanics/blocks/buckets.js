// A bucket acts on what the player looks at, which the server works out for itself.
// Differs from the game: there are no cauldrons, and no buckets of fish or powder snow.
/** @import { Vec3 } from 'vec3' */
/** @import { BlockState } from '../../engine/states' */
/** @import { Player } from '../../engine/player' */
/** @import { Box, Hand, Stack } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { STEP } = require('../../engine/faces')
const { firstBlockOnLine } = require('../../engine/rays')
const { AIR, stateOf } = require('../../engine/states')
const { isSolid } = require('../../engine/surfaces')
const { canSoak, isLiquid, isSource, pour } = require('./fluids')

/** @typedef {{player: Player, hand: Hand, stack: Stack}} Use */

const REACH = 4.5
/** @type {Box} */
const POOL = [0, 0, 0, 1, 8 / 9, 1]
/** The data has no outlines for what one walks through, so all of it gets this one. @type {Box} */
const PLANT_OUTLINE = [0.2, 0, 0.2, 0.8, 0.7, 0.8]

/** @param {BlockState} state */
const outlineOf = (state) => (state.shapes.length || isLiquid(state) ? state.shapes : [PLANT_OUTLINE])

/** @param {Player} player @param {(state: BlockState) => Box[]} boxesOf */
const lookedAt = ({ world, eyes, gaze }, boxesOf) =>
  firstBlockOnLine(world.blocks, eyes, eyes.plus(gaze.scaled(REACH)), boxesOf)

/** @param {Use} use @param {'dig' | 'place'} action @param {Vec3} position */
function allowed({ player, stack }, action, position) {
  if (!player.world.hooks.denyBlock.ask({ player, action, position, stack })) return true
  // The client has already changed both for itself.
  player.sendBlock(position)
  player.ownWindow.sendAll()
  return false
}

/** @param {Use} use */
function fill(use) {
  const { player, hand } = use
  const hit = lookedAt(player, (state) => (isSource(state) ? [POOL, ...state.shapes] : outlineOf(state)))
  if (!hit) return
  const { position, state } = hit
  if (!(isLiquid(state) || state.properties.waterlogged) || !allowed(use, 'dig', position)) return
  player.world.blocks.set(position, isLiquid(state) ? AIR : state.with({ waterlogged: false }), player.name)
  player.inventory.exchange(hand, { name: state.holdsWater ? 'water_bucket' : 'lava_bucket', count: 1 })
}

/** @param {Use} use @param {BlockState} liquid */
function empty(use, liquid) {
  const { player, hand } = use
  const hit = lookedAt(player, outlineOf)
  if (!hit) return
  /** @param {BlockState} state */
  const soaks = (state) => liquid.holdsWater && canSoak(state)
  const position = soaks(hit.state) ? hit.position : hit.position.plus(STEP[hit.face])
  const there = player.world.blocks.get(position)
  if ((isSolid(there) && !soaks(there)) || !allowed(use, 'place', position)) return
  pour(player.world, position, liquid, player.name)
  player.inventory.exchange(hand, { name: 'bucket', count: 1 })
}

/** @param {World} world */
exports.server = ({ hooks }) => {
  hooks.useItem.add((use) => {
    const { name } = use.stack
    if (name === 'bucket') fill(use)
    else if (name === 'water_bucket' || name === 'lava_bucket') empty(use, stateOf(name.replace('_bucket', '')))
    else return false
    return true
  })
}
