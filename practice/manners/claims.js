// Land that only its owner may change, refused in the words of WorldGuard or GriefPrevention.
// Unlike GriefPrevention, it mutes nobody until they move, and sets no wait between logins.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */
/** @import { Claim } from './switches' */
const { Vec3 } = require('vec3')
const { registry } = require('../engine/registry')
const { stateOf } = require('../engine/states')
const { mannersOf, sameName } = require('./switches')

const TICKS_BETWEEN_ENTRY_MESSAGES = 40
const TICKS_CORNERS_SHOW = 1200
const CONTAINERS = /(chest|barrel|furnace|smoker|shulker_box|hopper)$/
const FREE_TO_USE = {
  worldguard: /^crafting_table$/,
  griefprevention: /^crafting_table$|door$/,
}

/** @typedef {'dig' | 'place' | 'open' | 'use' | 'attack' | 'handle'} Act */

/** @type {Record<Act, string>} */
const WORLDGUARD_WORDS = {
  dig: 'break that block',
  place: 'place that block',
  open: 'open that',
  use: 'use that',
  attack: 'harm that',
  handle: 'use that',
}

/** @param {Claim} claim @param {Act} act */
function denial({ plugin, owner }, act) {
  if (plugin === 'worldguard') return `Hey! Sorry, but you can't ${WORLDGUARD_WORDS[act]} here.`
  if (act === 'attack' || act === 'handle') return `That belongs to ${owner}.`
  return `You don't have ${owner}'s permission to ${act === 'open' || act === 'use' ? 'use that' : 'build here'}.`
}

/** @param {Claim} claim @param {Vec3} point */
function covers({ corner, otherCorner }, point) {
  return [point.x, point.z].map(Math.floor).every((at, axis) => (at - corner[axis]) * (at - otherCorner[axis]) <= 0)
}

/** The claims of other players that cover a point. @param {Player} player @param {Vec3} point */
function foreignClaims(player, point) {
  const { claims = [] } = mannersOf(player.world)
  return claims.filter((claim) => covers(claim, point) && !sameName(claim.owner, player.name))
}

/** What a right click would do. @param {World} world @param {Claim} claim @param {Vec3} position
 * @returns {Act | undefined} */
function actOfClick(world, claim, position) {
  const state = world.blocks.get(position)
  if (CONTAINERS.test(state.name)) return 'open'
  const usable = world.blocks.behavioursOf(state).some((behaviour) => behaviour.use)
  return usable && !FREE_TO_USE[claim.plugin].test(state.name) ? 'use' : undefined
}

/** GriefPrevention marks each corner with glowstone and gold that only this player sees.
 * @param {Player} player @param {Claim} claim @param {number} y */
function showCorners(player, { corner, otherCorner }, y) {
  const { world } = player
  /** @type {[Vec3, string][]} */
  const marks = []
  for (const [x, farX] of [corner[0], otherCorner[0]].map((end, i, ends) => [end, ends[1 - i]])) {
    for (const [z, farZ] of [corner[1], otherCorner[1]].map((end, i, ends) => [end, ends[1 - i]])) {
      marks.push([new Vec3(x + Math.sign(farX - x), y, z), 'gold_block'])
      marks.push([new Vec3(x, y, z + Math.sign(farZ - z)), 'gold_block'])
      marks.push([new Vec3(x, y, z), 'glowstone'])
    }
  }
  const shownAt = world.age
  // A tick later, so that the answer to the click does not wipe one out.
  world
    .until(() => true)
    .then(async () => {
      for (const [location, name] of marks) player.send('block_change', { location, type: stateOf(name).id })
      await world.until(() => world.age - shownAt >= TICKS_CORNERS_SHOW)
      for (const [location] of marks) if (world.chunks.at(location)) player.sendBlock(location)
    })
    .catch(world.fault)
}

/** @param {World} world */
exports.server = (world) => {
  /** @param {Player} player @param {Claim} claim @param {Act | undefined} act */
  function deny(player, claim, act) {
    if (act) player.tell({ text: denial(claim, act), color: 'red' })
    return Boolean(act)
  }

  world.hooks.denyBlock.add(({ player, action, position }) => {
    const [claim] = foreignClaims(player, position)
    return claim && deny(player, claim, action === 'use' ? actOfClick(world, claim, position) : action)
  })

  world.hooks.denyEntity.add(({ player, action, target }) => {
    const [claim] = foreignClaims(player, target.position)
    if (!claim || registry.entitiesByName[target.kind]?.type !== 'animal') return false
    return deny(player, claim, action === 'attack' ? 'attack' : 'handle')
  })

  /** @type {WeakMap<Player, number>} */
  const quietUntil = new WeakMap()
  world.hooks.denyMove.add(({ player, to }) => {
    if (!foreignClaims(player, to).some((claim) => claim.noEntry && !covers(claim, player.position))) return false
    if (world.age >= (quietUntil.get(player) ?? 0)) {
      player.tell({ text: 'Hey! You are not permitted to enter this area.', color: 'red' })
      quietUntil.set(player, world.age + TICKS_BETWEEN_ENTRY_MESSAGES)
    }
    return true
  })

  world.hooks.useItemOnBlock.add(({ player, position, stack }) => {
    if (stack?.name !== 'stick') return false
    const claims = (mannersOf(world).claims ?? []).filter(({ plugin }) => plugin === 'griefprevention')
    const claim = claims.find((candidate) => covers(candidate, position))
    if (claim) {
      player.tell(`That block has been claimed by ${claim.owner}.`)
      showCorners(player, claim, position.y)
    } else if (claims.length) player.tell('No one has claimed this block.')
    return claims.length > 0
  })
}
