// Control operations that read the server's own state.
/** @import { Triple } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { loadedCells, loadedPoint } = require('./validation')

const CHANGES_KEPT = 100_000

/** @param {World} world */
exports.server = (world) => {
  /** @type {{position: Triple, before: string, after: string, by: string, tick: number}[]} */
  const changes = []
  world.hooks.blockChanged.add(({ position, before, after, by }) => {
    if (by === 'scene') return
    changes.push({ position: position.toArray(), before: before.name, after: after.name, by, tick: world.age })
    if (changes.length > CHANGES_KEPT * 1.1) changes.splice(0, changes.length - CHANGES_KEPT)
  })
  world.control('changes', (/** @type {{by?: string}} */ { by }) => changes.filter((change) => !by || change.by === by))

  world.control('block', async (/** @type {{at: Triple}} */ { at }) => {
    const { name, properties } = world.blocks.get(await loadedPoint(world, at))
    return { name, properties }
  })

  world.control('find_blocks', async (/** @type {{from: Triple, to: Triple, name?: string}} */ { from, to, name }) => {
    const found = []
    for (const cell of await loadedCells(world, from, to)) {
      const state = world.blocks.get(cell)
      if (name ? state.name === name : !state.isAir) found.push({ at: cell.toArray(), name: state.name })
    }
    return found
  })

  world.control('players', () => [...world.players.keys()])

  world.control('player', (/** @type {{player: string}} */ request) => {
    const player = world.playerNamed(request.player)
    const { name, uuid, yaw, pitch, onGround, health, food, saturation, sneaking, carried, inventory } = player
    const slots = Object.fromEntries([...inventory.slots.entries()].filter(([, stack]) => stack))
    const body = { position: player.position.toArray(), yaw, pitch, onGround, sneaking, health, food, saturation }
    return { name, uuid, ...body, slots, held: inventory.held(), carried, windowOpen: player.window.id !== 0 }
  })

  world.control('entities', (/** @type {{kind?: string}} */ request) =>
    [...world.entities.all.values()]
      .filter(({ kind }) => (request.kind ? kind === request.kind : kind !== 'player'))
      .map(({ id, kind, position, health, age, data }) => ({
        id,
        kind,
        position: position.toArray(),
        health,
        age,
        data,
      })),
  )

  world.control('status', () => ({
    ...world.clock,
    rules: world.rules,
    skippedTicks: world.skippedTicks,
    chunks: world.chunks.loaded.size,
    entities: world.entities.all.size,
    memory: process.memoryUsage.rss(),
  }))
}
