// Mines by lit stairs down to a depth and by tunnels from there, and takes what it sees on the way.
const { goals } = require('mineflayer-pathfinder')
const { listDrops } = require('../hands/drops')
const { withDigger } = require('../mining/digger')
const { FILLERS, feetOf, keyOf, vectorOf } = require('../mining/ground')
const { aimAt } = require('../mining/line_of_sight')
const { Prospect } = require('../mining/prospect')
const { blocksBetween, burrow, collect, fill, tryWalk, walkTo } = require('../mining/tunnel')
const { droppedItem } = require('../runtime/evidence')
const { is } = require('../runtime/facts')
const { handle } = require('../runtime/operations')
const { Failure, verified } = require('../runtime/outcome')

/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {import('../mining/route').Step} Step */

const HEADINGS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
]
const LEG = 6
const LITTER_WITHIN = 5
/** Before it crosses a cave it tries to the right and to the left. These are the quarter turns after each try. */
const SEALED_TURNS = [1, 2, 1]
/** A torch lights thirteen steps of a tunnel each way, and seven of a stair. */
const TORCH_EVERY = 12
/** It turns rather than tunnel further from its stairs, so that the way out stays short. */
const WIDEST_MINE = 80
/** The rest of a vein is taken, up to this many beyond what was asked. */
const VEIN = 8

class Miner {
  /** @param {import('../mining/digger').Digger} digger @param {Op.MineWork} request */
  constructor(digger, request) {
    this.digger = digger
    this.ground = digger.ground
    this.request = request
    this.prospect = new Prospect(digger, request)
    this.heading = request.heading
    this.mouth = request.mouth && vectorOf(request.mouth)
    /** The end of its stairs or tunnel. @type {Vec3 | undefined} */
    this.face = undefined
    /** Treads that it took for their ore. @type {Vec3[]} */
    this.gaps = []
    /** Its steps so far. @type {Vec3[]} */
    this.trail = []
    this.deadEnds = 0
    this.prospect.look(true)
    if (!this.mouth) this.turnFromLitter()
  }

  /** It would pick up again what it has just thrown away for room. */
  turnFromLitter() {
    const { bot } = this.digger
    const litter = listDrops(bot, { radius: LITTER_WITHIN }).map(({ position }) =>
      vectorOf(position).minus(bot.entity.position),
    )
    const isAhead = (/** @type {Vec3} */ { x, z }) => x * HEADINGS[this.heading][0] + z * HEADINGS[this.heading][1] > 1
    for (let turns = 0; turns < 4 && litter.some(isAhead); turns++) this.heading = (this.heading + 1) % 4
  }

  go = async () => {
    const { digger, request, prospect } = this
    for (;;) {
      // The one that is missing may be the drop of the last block, which the server shows after the gap.
      if (this.beyond() === -1) await digger.seeLastDrop()
      const beyond = this.beyond()
      const target = beyond < 0 ? prospect.next() : !request.bulk && beyond < VEIN ? prospect.next(4) : undefined
      if (target) {
        this.checkKit()
        await this.take(target)
        continue
      }
      await this.tidy()
      if (this.beyond() >= 0) return verified('mined', `mined ${request.items[0]}`, {})
      if (digger.work.elapsed > request.seconds * 1000) throw new Failure('not_found', 'I have not found enough yet')
      this.checkKit()
      if (!prospect.next()) await this.advance()
    }
  }

  /** How many more it has than it needs, with what lies at its feet, and without what its holes will take. */
  beyond() {
    const { digger, request } = this
    const { items, until, keep = {} } = request
    const lying = digger.lying((item) => items.includes(item)).map((drop) => droppedItem(drop)?.count ?? 1)
    const others = FILLERS.filter((item) => !items.includes(item))
    const spare = others.reduce((sum, item) => sum + Math.max(0, digger.carried([item]) - (keep[item] ?? 0)), 0)
    const owed = items.some((item) => FILLERS.includes(item)) ? Math.max(0, digger.holes - spare) : 0
    return digger.carried(items) + lying.reduce((sum, count) => sum + count, 0) - until - owed
  }

  checkKit() {
    const { digger, request } = this
    if (digger.bot.inventory.emptySlotCount() < 1) throw new Failure('inventory_full', 'I have no room for more')
    if (request.tools.length && !digger.carried(request.tools))
      throw new Failure('missing_tool', 'my pickaxe has broken')
  }

  /** @param {Vec3} target */
  async take(target) {
    const { digger, ground } = this
    const name = ground.name(target)
    /** Never from on top of it, or from under sand. @param {Vec3} cell */
    const isBeside = (cell) => {
      const [across, up] = [Math.abs(cell.x - target.x) + Math.abs(cell.z - target.z), target.y - cell.y]
      return across === 1 ? up >= -1 && up <= 1 : across === 0 && up === 2 && !ground.falls(target.offset(0, 1, 0))
    }
    const feet = feetOf(digger.bot)
    const isClear = feet.x !== target.x || feet.z !== target.z
    const isGone = () => ground.name(target) !== name
    if (!(isClear && feet.distanceTo(target) < 2.5 && aimAt(digger.bot, target))) {
      const estimate = (/** @type {Vec3} */ cell) => 1.2 * blocksBetween(cell, target)
      await burrow(digger, { isEnd: isBeside, estimate, patience: 700 }, { until: isGone })
    }
    if (isGone()) return
    const isPlaced = isBeside(feetOf(digger.bot)) || (isClear && feetOf(digger.bot).equals(feet))
    const overPit =
      !ground.isFirm(target.offset(0, -1, 0)) && ground.isOpen(target.offset(0, -3, 0)) && target.y < feet.y
    if (isPlaced && !overPit) await this.standClearOf(target)
    if (!isPlaced || overPit || !(await digger.cut(target))) return ground.bar(target)
    if (ground.diggings.treads.has(keyOf(target))) this.gaps.push(target)
    this.prospect.look()
  }

  /** @param {Vec3} target */
  async standClearOf(target) {
    const { bot, work } = this.digger
    if (bot.entity.position.xzDistanceTo(target.offset(0.5, 0, 0.5)) < 0.85) await walkTo(work, feetOf(bot))
  }

  async tidy() {
    const { digger, request } = this
    await collect(digger, (item) => request.items.includes(item) || request.useful.includes(item))
    if (!this.gaps.length) return
    const { treads } = this.ground.diggings
    const gaps = this.gaps.splice(0)
    // From above the first gap, so that it is on the right side even if it cannot fix them all.
    const first = this.trail.findIndex((cell) => gaps.some((gap) => gap.offset(0, 1, 0).equals(cell)))
    if (first > 0) await this.returnTo(this.trail[first - 1])
    await fill(digger, gaps, (stand) => treads.has(keyOf(stand.offset(0, -1, 0))))
  }

  /** Goes to where its old mine ends. */
  async enter() {
    const { digger, ground, mouth } = this
    const landings = this.request.landings.map(vectorOf)
    const [first, last] = [landings[0], landings.at(-1)]
    if (!last) return feetOf(digger.bot)
    if (mouth && !ground.isCovered(feetOf(digger.bot))) {
      const isOpen =
        (await tryWalk(digger.work, new goals.GoalNear(mouth.x, mouth.y, mouth.z, 1))) && (await this.burrowTo(first))
      if (!isOpen) throw new Failure('mine_lost', 'I cannot get into my old mine')
    }
    if (await this.returnTo(last)) return last
    // The ore that it took last may have been the floor there.
    if (feetOf(digger.bot).distanceTo(last) <= 2 * LEG) return feetOf(digger.bot)
    throw new Failure('mine_lost', 'my old mine is blocked')
  }

  /** @param {Vec3} cell */
  burrowTo(cell) {
    return burrow(this.digger, { isEnd: (at) => at.equals(cell), estimate: (at) => 0.6 * blocksBetween(at, cell) })
  }

  /** @param {Vec3} cell */
  async returnTo(cell) {
    const { bot, work } = this.digger
    return feetOf(bot).equals(cell) || (await walkTo(work, cell)) || this.burrowTo(cell)
  }

  /** One leg of stairs or tunnel. */
  async advance() {
    const { digger, ground, prospect, request } = this
    this.face ??= await this.enter()
    if (!(await this.returnTo(this.face))) this.face = feetOf(digger.bot)
    const from = this.face
    if (!this.mouth || (!ground.isCovered(from) && !ground.diggings.cut.has(keyOf(from)))) this.mouth = from
    this.turnAtTheEdge(from)
    const [dx, dz] = HEADINGS[this.heading]
    const depth = Math.max(request.depth, ground.land.bottom + 11)
    const level = Math.max(from.y - LEG, Math.min(from.y + LEG, depth))
    const ahead = (/** @type {Vec3} */ cell) => LEG - (cell.x - from.x) * dx - (cell.z - from.z) * dz
    /** @type {import('../mining/route').Aim} */
    const aim = {
      isEnd: (cell) => ahead(cell) <= 0 && (level > depth ? cell.y <= level : cell.y === level),
      estimate: (cell) => 2.4 * Math.max(0, ahead(cell), Math.abs(cell.y - level)) + Math.abs(cell.y - level),
      prospecting: true,
      sealed: this.deadEnds < SEALED_TURNS.length,
      patience: 1200,
    }
    const until = () => this.beyond() >= 0 || prospect.next() !== undefined
    if (await burrow(digger, aim, { until, arrived: (steps) => this.arrived(steps) })) {
      this.deadEnds = 0
    } else {
      this.heading = (this.heading + (SEALED_TURNS[this.deadEnds] ?? 1)) % 4
      if (++this.deadEnds >= SEALED_TURNS.length + 4)
        throw new Failure('dead_end', 'I found no safe way to dig on from here')
    }
  }

  /** @param {Vec3} from */
  turnAtTheEdge(from) {
    for (let turns = 0; turns < 3; turns++) {
      const [dx, dz] = HEADINGS[this.heading]
      const next = from.offset(dx * 2 * LEG, 0, dz * 2 * LEG)
      const out = this.mouth ? (next.x - this.mouth.x) * dx + (next.z - this.mouth.z) * dz : 0
      if (out <= WIDEST_MINE && this.digger.work.withinBound(next.offset(0, -LEG, 0))) return
      this.heading = (this.heading + 1) % 4
    }
  }

  /** @param {Step[]} steps */
  async arrived(steps) {
    const { digger, ground, request } = this
    const { diggings } = ground
    for (const { cell, previous } of steps) {
      const isBelow = ground.isCovered(cell)
      if (!isBelow && !diggings.cut.has(keyOf(cell))) this.mouth = cell
      else diggings.treads.add(keyOf(cell.offset(0, -1, 0)))
      if (!isBelow) diggings.stepsSinceTorch = TORCH_EVERY / 2
      else diggings.stepsSinceTorch += cell.y === previous?.cell.y ? 1 : 1.3
      this.face = cell
      this.trail.push(cell)
    }
    const here = feetOf(digger.bot)
    this.prospect.look()
    if (!ground.isCovered(here)) return
    const landing = { at: here.toArray(), mouth: this.mouth?.toArray() ?? null, heading: this.heading }
    digger.work.emit('landing', { job: digger.work.job, ...landing })
    if (diggings.stepsSinceTorch < TORCH_EVERY) return
    if (!digger.carried(['torch'])) {
      if (request.lit) throw new Failure('no_torches', 'I have run out of torches')
    } else if (is('air', ground.name(here)) && (await digger.put(here, 'torch', 'fixture'))) {
      diggings.stepsSinceTorch = 0
    }
  }
}

/** @param {import('../runtime/work').Work} work @param {Op.MineWork} request */
const run = (work, request) => withDigger(work, request, (digger) => new Miner(digger, request).go)

handle('MineWork', run)
