// A control operation that tells, tick by tick, where the players stood and how what they carry changed.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */

const DOINGS_KEPT = 100_000

/** @param {Player} player */
function holdings({ inventory, carried }) {
  /** @type {Map<string, number>} */
  const counts = new Map()
  for (const stack of [...inventory.slots, carried]) {
    if (stack) counts.set(stack.name, (counts.get(stack.name) ?? 0) + stack.count)
  }
  return counts
}

/** @param {World} world */
exports.server = (world) => {
  /** Nothing is kept until somebody has asked. @type {object[] | null} */
  let doings = null
  /** @type {WeakMap<Player, {cell: string, held: Map<string, number>}>} */
  const known = new WeakMap()

  world.hooks.flush.add(() => {
    if (!doings || doings.length >= DOINGS_KEPT) return
    for (const player of world.players.values()) {
      const now = { cell: player.position.floored().toString(), held: holdings(player) }
      const before = known.get(player)
      known.set(player, now)
      const gained = [...new Set([...now.held.keys(), ...(before?.held.keys() ?? [])])]
        .map((item) => [item, before ? (now.held.get(item) ?? 0) - (before.held.get(item) ?? 0) : 0])
        .filter(([, count]) => count)
      if (now.cell === before?.cell && !gained.length) continue
      doings.push({
        player: player.name,
        tick: world.age,
        position: player.position.toArray(),
        gained: Object.fromEntries(gained),
        held: before && !gained.length ? null : Object.fromEntries(now.held),
      })
    }
  })

  world.control('doings', () => {
    const since = doings ?? []
    doings = []
    return since
  })
}
