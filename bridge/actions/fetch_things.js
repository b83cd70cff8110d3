const { collect } = require('../hands/drops')
const { droppedItem } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')
const { remains } = require('../survival/deaths')
const { threatsTo } = require('../survival/threats')
const { GoalPoint } = require('../travel/goals')
const { walk } = require('../travel/walk')

/** @typedef {import('../runtime/work').Work} Work */
/** @typedef {import('../survival/deaths').Death} Death */

const SCATTER = 10
const GUARDED_WITHIN = 10
const PATIENCE_MS = 30_000

/** @param {Work} work */
async function run(work) {
  const { bot } = work
  const death = remains(bot)
  if (!death) throw new Failure('nothing_lost', 'my things are gone by now')
  const missing = () => remains(bot)?.lost ?? death.lost
  await work.resumable(async () => {
    await approach(work, death)
    const isOurs = (/** @type {import('prismarine-entity').Entity} */ entity) =>
      entity.name === 'item' &&
      entity.position.distanceTo(death.position) <= SCATTER &&
      // A server may have moved it away before it showed the drops.
      (!death.drops.size || death.drops.has(entity.uuid ?? '')) &&
      Object.hasOwn(missing(), droppedItem(entity)?.name ?? '')
    await collect(work, Object.values(bot.entities).filter(isOurs))
  })
  const [lost, left] = [death.lost, missing()].map((counts) => Object.values(counts).reduce((sum, n) => sum + n, 0))
  const where = `where I died at ${spoken(death.position)}`
  if (left && !bot.inventory.emptySlotCount()) throw new Failure('inventory_full', 'I have no room for the rest')
  if (left >= lost) throw new Failure('nothing_there', `I found none of them ${where}`)
  const share = left ? `${lost - left} of my ${lost} things` : 'all my things'
  return verified('fetched', `fetched ${share} from ${where}`, { lost: death.lost, still_missing: missing() })
}

/** Waits at a distance while something dangerous stands over its things. @param {Work} work @param {Death} death */
async function approach(work, { position, killer }) {
  const { bot } = work
  const guard = () => {
    const player = killer ? bot.players[killer]?.entity : undefined
    if (player && player.position.distanceTo(position) <= GUARDED_WITHIN) return killer
    const near = threatsTo(bot).monsters({ about: position, within: GUARDED_WITHIN, unseen: true })
    // One in a cave beneath is no danger.
    const mob = near.find((each) => Math.abs(each.position.y - position.y) < 4)
    return mob && `a ${mob.name}`
  }
  const { x, y, z } = position.floored()
  do {
    if (!(await work.until(() => !guard(), PATIENCE_MS))) throw new Failure('unsafe', `${guard()} stands over them`)
    await walk(work, new GoalPoint(x, y, z), { done: () => guard() !== undefined })
  } while (guard())
}

handle('FetchThingsWork', run)
