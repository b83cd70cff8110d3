// Plants a sapling on a stump: one that it carries, one that has fallen, or one that it shakes from the dying leaves.
const { goals } = require('mineflayer-pathfinder')
const { droppedItem } = require('../evidence')
const { EYE_HEIGHT, TOP } = require('../geometry')
const { cube, feetOf, vectorOf } = require('../mining/ground')
const { withHands } = require('../mining/hands')
const { aimAt } = require('../mining/sight')
const { blocksBetween, burrow, collect, tryWalk, walkTo } = require('../mining/tunnelling')
const { Failure, spoken, verified } = require('../outcome')

/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {import('../mining/hands').Hands} Hands */
/** @typedef {{stump: number[], sapling: string}} Request */

/** One leaf in twenty drops a sapling. */
const MOST_LEAVES = 60
const CROWN = 4
const HIGHEST_DROP = 3

/** @param {Hands} hands @param {Vec3} stump @param {string} sapling */
async function findSapling(hands, stump, sapling) {
  const { bot, work, ground } = hands
  const has = () => hands.carried([sapling]) > (hands.keep[sapling] ?? 0)
  const isSapling = (/** @type {string} */ item) => item === sapling
  for (const entity of Object.values(bot.entities)) {
    const isFallen = entity.position.xzDistanceTo(stump) <= CROWN && entity.position.y < stump.y + HIGHEST_DROP
    if (isFallen && entity.name === 'item' && droppedItem(entity)?.name === sapling) hands.drops.set(entity, 0)
  }
  // All of them, since the next tree may drop none.
  await collect(hands, isSapling, { lightly: true })
  const kind = sapling.replace(/sapling|propagule/, 'leaves')
  while (!has() && hands.cuts.size < MOST_LEAVES) {
    const leaf = nextLeaf(hands, stump, kind) ?? ((await walkTo(work, stump)) && nextLeaf(hands, stump, kind))
    if (!leaf) break
    if (!(await hands.cut(leaf))) ground.bar(leaf)
    await collect(hands, isSapling, { lightly: true })
  }
  if (!has()) await work.sleep(300).then(() => collect(hands, isSapling, { lightly: true }))
  return has()
}

/** The lowest within reach, so that what it drops falls to the ground. @param {Hands} hands @param {Vec3} stump @param {string} kind */
function nextLeaf({ bot, ground }, stump, kind) {
  const feet = feetOf(bot)
  return [...cube(feet.offset(0, 3, 0), CROWN - 1)]
    .filter((cell) => ground.name(cell) === kind && cell.xzDistanceTo(stump) < CROWN && ground.mayCut(cell))
    .filter((cell) => !ground.at(cell).state.getProperties().persistent && ground.isOpen(cell.offset(0, -1, 0)))
    .sort((a, b) => a.y - b.y)
    .find((cell) => aimAt(bot, cell))
}

/** @param {Hands} hands @param {Vec3} stump @param {string} sapling */
async function replant(hands, stump, sapling) {
  const { bot, work } = hands
  hands.marksHoles = false
  const isFar = bot.entity.position.distanceTo(stump) > CROWN
  if (isFar && !(await tryWalk(work, new goals.GoalNear(stump.x, stump.y, stump.z, 2)))) {
    throw new Failure('path_blocked', `I found no way to the stump at ${spoken(stump)}`)
  }
  if (!(await findSapling(hands, stump, sapling))) throw new Failure('missing_item', `I found no ${sapling}`)
  // From beside it, since it may grow.
  /** @param {Vec3} cell */
  const isEnd = (cell) =>
    cell.distanceTo(stump) < 3 &&
    cell.xzDistanceTo(stump) > 0 &&
    Boolean(hands.supportOf(stump, cell.offset(0.5, EYE_HEIGHT, 0.5), 4, [TOP]))
  await burrow(hands, { isEnd, estimate: (cell) => 0.3 * blocksBetween(cell, stump), lightly: true, patience: 400 })
  if (!(await hands.put(stump, sapling, 'fixture')))
    throw new Failure('no_room', `I could not plant at ${spoken(stump)}`)
  return verified('planted', `planted ${sapling} at ${spoken(stump)}`, {})
}

/** @param {import('../work').Work} work @param {Request & import('../mining/hands').Care} request */
const run = (work, request) =>
  withHands(work, request, (hands) => () => replant(hands, vectorOf(request.stump), request.sapling))

module.exports = { run }
