// Plants a sapling on a stump: one that it carries, one that has fallen, or one that it shakes from the dying leaves.
const { goals } = require('mineflayer-pathfinder')
const { withDigger } = require('../mining/digger')
const { cube, feetOf, vectorOf } = require('../mining/ground')
const { aimAt } = require('../mining/line_of_sight')
const { blocksBetween, burrow, collect, tryWalk, walkTo } = require('../mining/tunnel')
const { droppedItem } = require('../runtime/evidence')
const { EYE_HEIGHT, TOP } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')

/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {import('../mining/digger').Digger} Digger */

/** One leaf in twenty drops a sapling. */
const MOST_LEAVES = 60
const CROWN = 4
const HIGHEST_DROP = 3

/** @param {Digger} digger @param {Vec3} stump @param {string} sapling */
async function findSapling(digger, stump, sapling) {
  const { bot, work, ground } = digger
  const has = () => digger.carried([sapling]) > (digger.keep[sapling] ?? 0)
  const isSapling = (/** @type {string} */ item) => item === sapling
  for (const entity of Object.values(bot.entities)) {
    const isFallen = entity.position.xzDistanceTo(stump) <= CROWN && entity.position.y < stump.y + HIGHEST_DROP
    if (isFallen && entity.name === 'item' && droppedItem(entity)?.name === sapling) digger.drops.set(entity, 0)
  }
  // All of them, since the next tree may drop none.
  await collect(digger, isSapling, { lightly: true })
  const kind = sapling.replace(/sapling|propagule/, 'leaves')
  while (!has() && digger.cuts.size < MOST_LEAVES) {
    const leaf = nextLeaf(digger, stump, kind) ?? ((await walkTo(work, stump)) && nextLeaf(digger, stump, kind))
    if (!leaf) break
    if (!(await digger.cut(leaf))) ground.bar(leaf)
    await collect(digger, isSapling, { lightly: true })
  }
  if (!has()) await work.sleep(300).then(() => collect(digger, isSapling, { lightly: true }))
  return has()
}

/** The lowest within reach, so that what it drops falls to the ground. @param {Digger} digger @param {Vec3} stump @param {string} kind */
function nextLeaf({ bot, ground }, stump, kind) {
  const feet = feetOf(bot)
  return [...cube(feet.offset(0, 3, 0), CROWN - 1)]
    .filter((cell) => ground.name(cell) === kind && cell.xzDistanceTo(stump) < CROWN && ground.mayCut(cell))
    .filter((cell) => !ground.at(cell).state.getProperties().persistent && ground.isOpen(cell.offset(0, -1, 0)))
    .sort((a, b) => a.y - b.y)
    .find((cell) => aimAt(bot, cell))
}

/** @param {Digger} digger @param {Vec3} stump @param {string} sapling */
async function replant(digger, stump, sapling) {
  const { bot, work } = digger
  digger.marksHoles = false
  const isFar = bot.entity.position.distanceTo(stump) > CROWN
  if (isFar && !(await tryWalk(work, new goals.GoalNear(stump.x, stump.y, stump.z, 2)))) {
    throw new Failure('path_blocked', `I found no way to the stump at ${spoken(stump)}`)
  }
  if (!(await findSapling(digger, stump, sapling))) throw new Failure('missing_item', `I found no ${sapling}`)
  // From beside it, since it may grow.
  /** @param {Vec3} cell */
  const isEnd = (cell) =>
    cell.distanceTo(stump) < 3 &&
    cell.xzDistanceTo(stump) > 0 &&
    Boolean(digger.supportOf(stump, cell.offset(0.5, EYE_HEIGHT, 0.5), 4, [TOP]))
  await burrow(digger, { isEnd, estimate: (cell) => 0.3 * blocksBetween(cell, stump), lightly: true, patience: 400 })
  if (!(await digger.put(stump, sapling, 'fixture')))
    throw new Failure('no_room', `I could not plant at ${spoken(stump)}`)
  return verified('planted', `planted ${sapling} at ${spoken(stump)}`, {})
}

/** @param {import('../runtime/work').Work} work @param {Op.ReplantWork} request */
const run = (work, request) =>
  withDigger(work, request, (digger) => () => replant(digger, vectorOf(request.stump), request.sapling))

handle('ReplantWork', run)
