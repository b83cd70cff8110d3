// Questions that a client may ask at any time. They are answered in order, so clients use them to learn that
// everything sent before has been read.

/** @param {import('../engine/world').World} world */
exports.server = (world) => {
  world.onPacket('ping_request', (player, { id }) => player.send('ping_response', { id }))
  world.onPacket('client_command', (player, { actionId }) => {
    if (actionId === 'request_stats') player.send('statistics', { entries: [] })
  })
}
