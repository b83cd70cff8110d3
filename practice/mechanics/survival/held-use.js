// Holding the use button down, as for food or a shield.
/** @import { Entity } from '../../engine/entity' */
/** @import { Player } from '../../engine/player' */
/** @import { World } from '../../engine/world' */
/** @import { Hand } from '../../engine/types' */

const RELEASE_USE = 5

/** @typedef {{hand: Hand, item: string, since: number, ticks: number, finish?: () => void}} Use */
/** @type {WeakMap<Entity, Use>} */
const uses = new WeakMap()

/** @param {Entity} entity */
const useOf = (entity) => uses.get(entity)

/** Does nothing while another use is under way.
 * @param {Player} player @param {Hand} hand @param {number} [ticks] @param {() => void} [finish] */
function startUsing(player, hand, ticks = Infinity, finish = undefined) {
  const item = player.inventory.held(hand)?.name
  if (!item || uses.has(player)) return
  uses.set(player, { hand, item, since: player.world.age, ticks, finish })
  player.setMetadata('living_entity_flags', 'byte', hand === 'off' ? 3 : 1)
}

/** @param {Entity} player */
function stopUsing(player) {
  if (uses.delete(player)) player.setMetadata('living_entity_flags', 'byte', 0)
}

/** @param {World} world */
function server(world) {
  // Choosing another slot ends only the main hand's use.
  world.hooks.releaseItem.add((player) => uses.get(player)?.hand === 'main' && stopUsing(player))
  world.onPacket('block_dig', (player, { status }) => status === RELEASE_USE && stopUsing(player))
  world.hooks.tick.add((age) => {
    for (const player of world.players.values()) {
      const use = uses.get(player)
      if (!use) continue
      if (!player.alive || player.inventory.held(use.hand)?.name !== use.item) stopUsing(player)
      else if (age - use.since >= use.ticks) {
        stopUsing(player)
        use.finish?.()
      }
    }
  })
}

module.exports = { server, startUsing, stopUsing, useOf }
