// Control operations that tell where players have been, and how what they carry changed.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */

const ACTIVITY_KEPT = 100_000
const STEPS_KEPT = 50_000

/** @param {Player} player */
function countItems({ inventory, carried }) {
  /** @type {Map<string, number>} */
  const counts = new Map()
  for (const stack of [...inventory.slots, carried]) {
    if (stack) counts.set(stack.name, (counts.get(stack.name) ?? 0) + stack.count)
  }
  return counts
}

/** Of all players, tick by tick. @param {World} world */
function recordActivity(world) {
  /** Nothing is kept until somebody has asked. @type {object[] | null} */
  let activity = null
  /** @type {WeakMap<Player, {cell: string, held: Map<string, number>}>} */
  const known = new WeakMap()

  world.hooks.flush.add(() => {
    if (!activity || activity.length >= ACTIVITY_KEPT) return
    for (const player of world.players.values()) {
      const now = { cell: player.position.floored().toString(), held: countItems(player) }
      const before = known.get(player)
      known.set(player, now)
      const gained = [...new Set([...now.held.keys(), ...(before?.held.keys() ?? [])])]
        .map((item) => [item, before ? (now.held.get(item) ?? 0) - (before.held.get(item) ?? 0) : 0])
        .filter(([, count]) => count)
      if (now.cell === before?.cell && !gained.length) continue
      activity.push({
        player: player.name,
        tick: world.age,
        position: player.position.toArray(),
        gained: Object.fromEntries(gained),
        held: before && !gained.length ? null : Object.fromEntries(now.held),
      })
    }
  })

  world.control('doings', () => {
    const since = activity ?? []
    activity = []
    return since
  })
}

/** Of one player, step by step. @param {World} world */
function recordTracks(world) {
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

/** @param {World} world */
exports.server = (world) => {
  recordActivity(world)
  recordTracks(world)
}
