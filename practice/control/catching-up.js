// Lets a scene wait until a client has read all that was sent to it, by the game's own ping.
/** @import { World } from '../engine/world' */

/** @param {World} world */
exports.server = (world) => {
  /** @type {Set<number>} */
  const unanswered = new Set()
  let lastId = 0
  world.onPacket('pong', (_player, { id }) => unanswered.delete(id))

  world.control('catch_up', async (/** @type {{player: string, ticks: number}} */ request) => {
    const player = world.players.get(request.player)
    if (!player || player.scripted) return
    const [id, deadline] = [++lastId, world.age + request.ticks]
    unanswered.add(id)
    player.send('ping', { id })
    await world.until(() => !unanswered.has(id) || world.players.get(player.name) !== player || world.age >= deadline)
    unanswered.delete(id)
  })
}
