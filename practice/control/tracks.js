// A control operation that tells where a player has been, step by step.
/** @import { World } from '../engine/world' */

const STEPS_KEPT = 50_000

/** @param {World} world */
exports.server = (world) => {
  /** Only of players who have been asked about. @type {Map<string, {seconds: number, position: number[]}[]>} */
  const tracks = new Map()
  const now = () => performance.now() / 1000

  world.hooks.moved.add(({ player, from }) => {
    const steps = tracks.get(player.name)
    if (!steps || steps.length >= STEPS_KEPT || from.equals(player.position)) return
    steps.push({ seconds: now(), position: player.position.toArray() })
  })

  world.control('track', (/** @type {{player: string}} */ request) => {
    const player = world.playerNamed(request.player)
    const here = { seconds: now(), position: player.position.toArray() }
    const steps = [...(tracks.get(player.name) ?? []), here]
    tracks.set(player.name, [here])
    return steps
  })
}
