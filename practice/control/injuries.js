// Control operations that hurt players, and tell who was hurt by what.
/** @import { Entity } from '../engine/entity' */
/** @import { World } from '../engine/world' */
const { Player } = require('../engine/player')
const { wholeNumber } = require('./validation')

const HURTS_KEPT = 20_000

/** @param {Entity} entity */
const nameOf = (entity) => (entity instanceof Player ? entity.name : entity.kind)

/** @param {World} world */
exports.server = (world) => {
  /** @type {{victim: string, id: number, amount: number, type: string, attacker: string | null, fatal: boolean, tick: number}[]} */
  const hurts = []
  world.hooks.hurt.add(({ entity, amount, type, attacker }) => {
    const victim = { victim: nameOf(entity), id: entity.id, fatal: entity.health === 0 }
    hurts.push({ ...victim, amount, type, attacker: attacker ? nameOf(attacker) : null, tick: world.age })
    if (hurts.length > HURTS_KEPT * 1.1) hurts.splice(0, hurts.length - HURTS_KEPT)
  })
  world.control('hurts', (/** @type {{victim?: string}} */ { victim }) =>
    hurts.filter((hurt) => !victim || hurt.victim === victim),
  )

  world.control('hurt', (/** @type {{player: string, amount: number, type?: string}} */ request) => {
    const amount = wholeNumber(request.amount, 'amount', 1, 1000)
    world.hooks.damage.emit({ entity: world.playerNamed(request.player), amount, type: request.type ?? 'generic' })
  })

  world.control('make_mortal', (/** @type {{player: string}} */ { player }) => {
    world.playerNamed(player).data.mortal = true
  })
}
