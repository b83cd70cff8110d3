// Sends a player's health and food whenever they change. Mineflayer counts itself spawned at the first.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */

/** @param {World} world */
exports.server = (world) => {
  /** @type {WeakMap<Player, string>} */
  const sent = new WeakMap()
  world.hooks.flush.add(() => {
    for (const player of world.players.values()) {
      const { health, food, saturation } = player
      // As in the game, saturation alone is news only when it runs out.
      const bar = `${health} ${food} ${saturation === 0}`
      if (sent.get(player) === bar || world.hooks.holdHealth.ask(player)) continue
      sent.set(player, bar)
      player.send('update_health', { health, food, foodSaturation: saturation })
      player.setMetadata('health', 'float', health)
    }
  })
}
