// The game's own protection of a square around the spawn. At this version it refuses without a word.
/** @import { World } from '../engine/world' */
const { mannersOf } = require('./switches')

/** @param {World} world */
exports.server = (world) => {
  world.hooks.denyBlock.add(({ player, action, position, stack }) => {
    const { spawnProtection: radius } = mannersOf(world)
    // The game looks at the block that was clicked, so one may still build just inside the edge from outside.
    const checked = action !== 'place' || stack?.name.endsWith('bucket')
    if (!radius || !checked || player.scripted) return false
    return Math.max(Math.abs(position.x - world.spawn.x), Math.abs(position.z - world.spawn.z)) <= radius
  })
}
