// Where each item that the bot picks up came from, so that what it mined can be told from a gift and from its own.
const { droppedItem } = require('../runtime/evidence')
const { remains } = require('../survival/deaths')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-entity').Entity} Entity */
/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {{source: 'dug' | 'animal' | 'player' | 'own' | 'ground', of?: string}} Origin */

const DROP_WITHIN = 1.2
const DROP_MS = 30_000
// A block's drops come with its breaking. The server tells the time each second, so this is a span that lag cannot stretch.
const DROP_TIME_PACKETS = 3
// A thrown item appears below the eyes. What is seen of another player may be a step behind.
const [HAND_HEIGHT, OWN_HAND, OTHERS_HAND] = [1.32, 0.3, 1.5]
const DEATH_SCATTER = 10
const MAIN_HAND_BROKE = 47

/** @type {WeakMap<Entity, Origin>} */
const origins = new WeakMap()
/** @type {WeakMap<Bot, {middle: Vec3, name: string, until: number, since?: number}[]>} */
const struck = new WeakMap()

/** `since` counts from when the server showed it broken. @param {Bot} bot */
const latelyStruck = (bot) =>
  (struck.get(bot) ?? []).filter(({ until, since = 0 }) => until > performance.now() && since < DROP_TIME_PACKETS)

/** Called with the stroke that breaks it. @param {Bot} bot @param {import('prismarine-block').Block} block */
function expectDrops(bot, { position, name }) {
  const stroke = { middle: position.offset(0.5, 0.5, 0.5), name, until: performance.now() + DROP_MS }
  struck.set(bot, [stroke, ...latelyStruck(bot)])
}

/** @param {Entity} drop @param {Entity} animal */
const fellFrom = (drop, animal) => origins.set(drop, { source: 'animal', of: animal.name })

/** @param {Bot} bot @param {Entity} drop @returns {Origin} */
function originAtSpawn(bot, { position }) {
  /** @param {Entity} player */
  const fromHand = (player) => player.position.offset(0, HAND_HEIGHT, 0).distanceTo(position)
  const [block] = latelyStruck(bot).sort((a, b) => a.middle.distanceTo(position) - b.middle.distanceTo(position))
  if (fromHand(bot.entity) < OWN_HAND) return { source: 'own' }
  const others = Object.values(bot.players).flatMap(({ entity }) => (entity && entity !== bot.entity ? entity : []))
  const [thrower] = others.sort((a, b) => fromHand(a) - fromHand(b))
  // What is thrown beside a block that was just dug did not fall from it.
  const nearest = Math.min(DROP_WITHIN, thrower ? fromHand(thrower) : DROP_WITHIN)
  if (block && block.middle.distanceTo(position) < nearest) return { source: 'dug', of: block.name }
  return thrower && fromHand(thrower) < OTHERS_HAND ? { source: 'player', of: thrower.username } : { source: 'ground' }
}

/** What it died with appears anew when it comes back, perhaps beside someone. @param {Bot} bot @param {Entity} drop @param {string} item @returns {Origin} */
function originOf(bot, drop, item) {
  const origin = origins.get(drop) ?? { source: 'ground' }
  const death = origin.source === 'dug' ? undefined : remains(bot)
  const isOwn = death && item in death.lost && drop.position.distanceTo(death.position) <= DEATH_SCATTER
  return isOwn ? { source: 'own' } : origin
}

/**
 * Tells the work in hand of each pick-up, and of each tool that breaks. A pick-up between two works belongs to no job.
 * @param {Bot} bot @param {() => import('../runtime/work').Work | undefined} inHand @param {import('../runtime/session').Emit} emit
 */
function watchItemOrigins(bot, inHand, emit) {
  bot.on('death', () => void struck.delete(bot))
  bot.on('blockUpdate', (_, { position, name }) => {
    for (const stroke of struck.get(bot) ?? []) {
      if (stroke.name !== name && stroke.middle.floored().equals(position)) stroke.since ??= 0
    }
  })
  bot._client.on('update_time', () => {
    for (const stroke of struck.get(bot) ?? []) if (stroke.since !== undefined) stroke.since++
  })
  bot.on('entitySpawn', (drop) => {
    if (drop.name === 'item') origins.set(drop, originAtSpawn(bot, drop))
  })
  bot._client.on('collect', ({ collectedEntityId, collectorEntityId, pickupItemCount }) => {
    const drop = bot.entities[collectedEntityId]
    const item = collectorEntityId === bot.entity.id && droppedItem(drop)?.name
    if (!item) return
    const [work, origin] = [inHand(), originOf(bot, drop, item)]
    if (work) work.confirm('gained', item, pickupItemCount, { ...origin, at: drop.position })
    else emit('confirmed', { job: null, effect: { kind: 'gained', name: item, count: pickupItemCount, ...origin } })
  })
  bot._client.on('entity_status', ({ entityId, entityStatus }) => {
    const tool = entityStatus === MAIN_HAND_BROKE && entityId === bot.entity.id && bot.heldItem
    if (tool) inHand()?.confirm('spent', tool.name, 1, { purpose: 'wear' })
  })
}

module.exports = { expectDrops, fellFrom, watchItemOrigins }
