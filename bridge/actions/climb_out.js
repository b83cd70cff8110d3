// Gets the bot under the open sky and out of any pit: on foot where it can, and else by cutting stairs.
const { goals } = require('mineflayer-pathfinder')
const { confines } = require('../mining/confinement')
const { withDigger } = require('../mining/digger')
const { feetOf, keyOf, vectorOf } = require('../mining/ground')
const { blocksBetween, burrow, tryWalk, walkTo } = require('../mining/tunnel')
const { roundTrip } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { Failure, rounded, spoken, verified } = require('../runtime/outcome')
const { SIDES, WATER } = require('../travel/traits')

/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {import('../mining/digger').Digger} Digger */

const FLIGHT = 6
const WALKED_AT_ONCE = 32
/** A cave that leads beyond the loaded chunks may lead nowhere. */
const WANDERS_MS = 30_000
const MOST_MENDINGS = 12
const MOST_FLIGHTS = 200

class GoalSky extends goals.Goal {
  /** @param {import('../mining/ground').Ground} ground */
  constructor(ground) {
    super()
    this.ground = ground
  }

  /** @param {{y: number}} node */
  heuristic({ y }) {
    return Math.max(0, 64 - y) / 2
  }

  /** @param {{x: number, y: number, z: number}} node */
  isEnd({ x, y, z }) {
    const cell = vectorOf([x, y, z])
    return !this.ground.isCovered(cell) && !this.ground.diggings.cut.has(keyOf(cell))
  }
}

/** Afloat, it digs five times as slowly. */
class GoalAshore extends GoalSky {
  heuristic() {
    return 0
  }

  /** @param {{x: number, y: number, z: number}} node */
  isEnd({ x, y, z }) {
    return !(this.ground.at(vectorOf([x, y, z])).flags & WATER)
  }
}

/** @param {Digger} digger @param {Vec3[]} stairs Places in its own mine, upwards to the mouth. */
async function retrace(digger, stairs) {
  const { bot, work } = digger
  for (let mendings = 0; stairs.length && mendings <= MOST_MENDINGS; ) {
    const feet = feetOf(bot)
    // A mine is too long for one search, and its far end may not be loaded.
    const reached = Math.max(
      0,
      stairs.findLastIndex(({ y }) => y <= feet.y + WALKED_AT_ONCE),
    )
    const [{ x, y, z }, next] = [stairs[reached], stairs.slice(0, reached + 1)]
    if (await tryWalk(work, new goals.GoalNear(x, y, z, 0))) {
      stairs.splice(0, reached + 1)
      continue
    }
    // Fallen gravel, or a tread that is gone: it cuts its way to a higher part of the stairs.
    mendings++
    const higher = next.filter((cell) => cell.y > feet.y + 1)
    const estimate = (/** @type {Vec3} */ cell) => 0.8 * Math.min(...higher.map((each) => blocksBetween(cell, each)))
    const isEnd = (/** @type {Vec3} */ cell) => higher.some((each) => each.equals(cell))
    if (!higher.length || !(await burrow(digger, { isEnd, estimate, patience: 5000 }))) return
  }
}

/** @param {Digger} digger @param {Vec3[]} stairs @param {number} [widest] Of a place that counts as a pit. */
async function climb(digger, stairs, widest) {
  const { bot, work, ground } = digger
  const isBelow = () => ground.isCovered(feetOf(bot))
  digger.anyhow = true
  await retrace(digger, stairs)
  if (ground.at(feetOf(bot)).flags & WATER) await tryWalk(work, new GoalAshore(ground))
  const giveUpAt = work.elapsed + WANDERS_MS
  if (isBelow()) await tryWalk(work, new GoalSky(ground), { done: () => work.elapsed > giveUpAt })
  for (let flights = 0; isBelow() || confines(ground, widest); flights++) {
    if (flights === MOST_FLIGHTS || !((await cutFlight(digger, widest)) || (!isBelow() && (await stepDown(digger))))) {
      throw new Failure('path_blocked', `I found no safe way out from ${spoken(bot.entity.position)}`)
    }
  }
  await roundTrip(work)
  return verified('climbed_out', `came out at ${spoken(bot.entity.position)}`, {
    position: rounded(bot.entity.position),
  })
}

/** From the top of a pillar no stairs can be cut, so it digs away the block beneath it. @param {Digger} digger */
async function stepDown(digger) {
  const { bot, work, ground } = digger
  const from = feetOf(bot)
  const floor = from.offset(0, -1, 0)
  const isPillar = SIDES.some(([east, south]) => ground.isOpen(floor.offset(east, 0, south)))
  if (!isPillar || !ground.mayCut(floor) || !ground.isFirm(floor.offset(0, -1, 0))) return false
  digger.marksHoles = false
  try {
    const isCut = (await walkTo(work, from)) && (await digger.cut(floor))
    return isCut && (await work.until(() => bot.entity.onGround && feetOf(bot).y < from.y, 2000))
  } finally {
    digger.marksHoles = true
  }
}

/** @param {Digger} digger @param {number} [widest] */
async function cutFlight(digger, widest) {
  const { bot, ground } = digger
  const isAfloat = await digger.treadWater()
  const from = feetOf(bot)
  const pit = confines(ground, widest)
  /** The top of a pillar of its own making is no way out. @param {Vec3} cell */
  const isOut = (cell) =>
    ground.isOpen(cell) && ground.isFirm(cell.offset(0, -1, 0)) && !pit?.has(keyOf(cell)) && !ground.isCovered(cell)
  /** @param {Vec3} cell */
  const isByAWall = (cell) => SIDES.some(([east, south]) => !ground.isOpen(cell.offset(east, 0, south)))
  // Its old treads are no use to it if they did not lead out.
  ground.diggings.treads.clear()
  const manner = { mayStack: !isAfloat && Boolean(digger.filler()), patience: 8000 + 4 * (pit?.size ?? 0) }
  const isBelow = ground.isCovered(from)
  if (!isBelow && (await burrow(digger, { isEnd: isOut, estimate: () => 0, ...manner }))) return true
  // A deep pit, like a mine, is left a flight at a time.
  return burrow(digger, {
    isEnd: (cell) => isOut(cell) || (cell.y >= from.y + FLIGHT && (isBelow || isByAWall(cell))),
    estimate: (cell) => 3.3 * (from.y + FLIGHT - cell.y),
    ...manner,
  })
}

/** @param {import('../runtime/work').Work} work @param {Op.ClimbOutWork} request */
function run(work, request) {
  const stairs = request.way.map(vectorOf)
  return withDigger(work, request, (digger) => {
    digger.ground.own = new Set(request.own?.map((cell) => keyOf(vectorOf(cell))))
    return () => climb(digger, stairs, request.widest ?? undefined)
  })
}

handle('ClimbOutWork', run)
