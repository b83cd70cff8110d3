// Control operations that do to a client what only odd servers and proxies do.
/** @import { Triple } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { sendSurroundings, worldState } = require('../engine/joining')
const { stateOf } = require('../engine/states')
const { loadedCells } = require('./validation')

/** @param {World} world */
exports.server = (world) => {
  // The parts of the push may be given as text, since JSON has no NaN.
  world.control('blast', (/** @type {{player: string, push: (number | string)[]}} */ request) => {
    const player = world.playerNamed(request.player)
    const [x, y, z] = request.push.map(Number)
    const effects = { explosionParticle: { type: 'explosion' }, sound: { soundId: 0 } }
    player.send('explosion', { ...player.position, playerKnockback: { x, y, z }, ...effects })
  })

  // As a proxy does between two servers: a respawn packet, and no word of health.
  world.control('resend_world', (/** @type {{player: string}} */ request) => {
    const player = world.playerNamed(request.player)
    player.send('respawn', { worldState: worldState(world), copyMetadata: 0 })
    sendSurroundings(player)
  })

  // The client is told that these blocks are air, and the server goes on refusing steps into them.
  world.control('hide_blocks', async (/** @type {{player: string, from: Triple, to: Triple}} */ request) => {
    const player = world.playerNamed(request.player)
    for (const location of await loadedCells(world, request.from, request.to)) {
      player.send('block_change', { location, type: stateOf('air').id })
    }
  })
}
