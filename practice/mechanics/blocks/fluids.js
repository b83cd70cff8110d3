// Water and lava spread towards the nearest drop, dry up when cut off, and harden where they meet.
// Differs from the game: generated fluids lie still until a neighbour changes. There are no bubble columns or sponges.
// Lava sets nothing alight, and never pauses when it rises.
/** @import { Vec3 } from 'vec3' */
/** @import { BlockState } from '../../engine/states' */
/** @import { Cause, Face } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { FACES, SIDES, STEP, opposite } = require('../../engine/faces')
const { registry } = require('../../engine/registry')
const { AIR, stateOf } = require('../../engine/states')
const { WHOLE, filled, isSolid } = require('../../engine/surfaces')

/** A source has level 0, and the level rises by `fade` with each block until the flow ends at 7. A flow looks `sight`
 * blocks ahead for a drop.
 * @typedef {{name: string, delay: number, fade: number, sight: number, levels: BlockState[]}} Fluid */

const SOURCE = 0
const FALLING = 8
/** @param {string} name */
const levelsOf = (name) => Array.from({ length: FALLING + 1 }, (_, level) => stateOf(name, { level }))
/** @type {Fluid} */
const WATER = { name: 'water', delay: 5, fade: 1, sight: 4, levels: levelsOf('water') }
/** @type {Fluid} */
const LAVA = { name: 'lava', delay: 30, fade: 2, sight: 2, levels: levelsOf('lava') }
const KEEPS_DRY = /_door$|^(sugar_cane|void_air|nether_portal)$/
const FIZZ = 1501

/** @param {BlockState} state */
const isLiquid = ({ name }) => name === 'water' || name === 'lava'
/** @param {BlockState} state */
const fluidIn = (state) => (state.holdsWater ? WATER : state.name === 'lava' ? LAVA : undefined)
/** @param {BlockState} state that holds a fluid */
const levelOf = (state) => (isLiquid(state) ? Number(state.properties.level) : SOURCE)
/** @param {BlockState} state */
const isSource = (state) => fluidIn(state) !== undefined && levelOf(state) === SOURCE
/** Whether it could take water without breaking. @param {BlockState} state */
const canSoak = ({ properties }) => properties.waterlogged === false && properties.type !== 'double'
/** @param {BlockState} state */
const washesAway = (state) => !('waterlogged' in state.properties) && !isSolid(state) && !KEEPS_DRY.test(state.name)
/** @param {BlockState} from @param {Face} face @param {BlockState} to */
const isOpen = (from, face, to) => (filled(from, face) | filled(to, opposite(face))) !== WHOLE

/** @param {World} world */
function server(world) {
  const { blocks } = world

  /** The level that a cell's neighbours give it, if any. @param {Fluid} fluid @param {Vec3} cell */
  function levelFor(fluid, cell) {
    const state = blocks.get(cell)
    /** @param {Face} face */
    const feeds = (face) =>
      fluidIn(blocks.beside(cell, face)) === fluid && isOpen(state, face, blocks.beside(cell, face))
    const levels = SIDES.filter(feeds).map((side) => levelOf(blocks.beside(cell, side)))
    const floor = blocks.beside(cell, 'down')
    const renews = fluid === WATER && levels.filter((level) => level === SOURCE).length >= 2
    if (renews && (isSolid(floor) || (floor.holdsWater && isSource(floor)))) return SOURCE
    if (feeds('up')) return FALLING
    const level = Math.min(...levels.map((one) => (one >= FALLING ? SOURCE : one))) + fluid.fade
    return level < FALLING ? level : undefined
  }

  /** @param {Fluid} fluid @param {Vec3} cell @param {Face} face */
  function canPass(fluid, cell, face) {
    const next = blocks.beside(cell, face)
    if (fluidIn(next) === fluid && isSource(next)) return false
    return (washesAway(next) || canSoak(next)) && isOpen(blocks.get(cell), face, next)
  }

  /** @param {Fluid} fluid @param {Vec3} cell */
  function isOverDrop(fluid, cell) {
    const below = blocks.beside(cell, 'down')
    return (fluidIn(below) === fluid || washesAway(below)) && isOpen(blocks.get(cell), 'down', below)
  }

  /** @param {Fluid} fluid @param {Vec3} start */
  function stepsToDrop(fluid, start) {
    const seen = new Set([String(start)])
    let wave = [start]
    for (let steps = 0; steps <= fluid.sight; steps++) {
      if (wave.some((cell) => isOverDrop(fluid, cell))) return steps
      wave = wave
        .flatMap((cell) => SIDES.filter((side) => canPass(fluid, cell, side)).map((side) => cell.plus(STEP[side])))
        .filter((cell) => washesAway(blocks.get(cell)) && !seen.has(String(cell)) && seen.add(String(cell)))
    }
    return Number.POSITIVE_INFINITY
  }

  /** @param {Fluid} fluid @param {Vec3} cell */
  function mayEnter(fluid, cell) {
    const level = levelFor(fluid, cell)
    return level !== undefined && (level === SOURCE || !canSoak(blocks.get(cell)))
  }

  /** @param {Fluid} fluid @param {Vec3} cell */
  function flowInto(fluid, cell) {
    const level = levelFor(fluid, cell)
    if (level !== undefined) pour(world, cell, fluid.levels[level], 'nature')
  }

  /** @param {Fluid} fluid @param {Vec3} cell */
  function spreadSideways(fluid, cell) {
    const ways = SIDES.filter((side) => canPass(fluid, cell, side))
      .map((side) => cell.plus(STEP[side]))
      .filter((next) => mayEnter(fluid, next))
    if (ways.every((next) => fluidIn(blocks.get(next)))) return
    const distances = ways.map((next) => stepsToDrop(fluid, next))
    for (const [index, next] of ways.entries()) {
      if (distances[index] === Math.min(...distances) && !fluidIn(blocks.get(next))) flowInto(fluid, next)
    }
  }

  /** @param {Fluid} fluid @param {Vec3} cell */
  function spread(fluid, cell) {
    const under = cell.offset(0, -1, 0)
    const below = blocks.get(under)
    if (canPass(fluid, cell, 'down') && fluidIn(below) !== fluid && mayEnter(fluid, under)) {
      if (!fluidIn(below)) flowInto(fluid, under)
      else if (below.name === 'water') harden(under, 'stone', 'nature')
      const sources = SIDES.map((side) => blocks.beside(cell, side)).filter(
        (one) => fluidIn(one) === fluid && isSource(one),
      )
      if (sources.length >= 3) spreadSideways(fluid, cell)
    } else if (isSource(blocks.get(cell)) || !isOverDrop(fluid, cell)) spreadSideways(fluid, cell)
  }

  /** @param {Vec3} cell @param {string} rock @param {Cause} by */
  function harden(cell, rock, by) {
    blocks.set(cell, stateOf(rock), by)
    world.sendNear(cell, 'world_event', { effectId: FIZZ, location: cell, data: 0, global: false })
  }

  /** @param {Vec3} cell @param {BlockState} state @param {Cause} by */
  function disturb(cell, state, by) {
    const fluid = fluidIn(state)
    if (fluid === LAVA && FACES.some((face) => face !== 'down' && blocks.beside(cell, face).holdsWater)) {
      harden(cell, isSource(state) ? 'obsidian' : 'cobblestone', by)
    } else if (fluid) blocks.schedule(cell, fluid.delay)
  }

  const wettable = registry.blocksArray.filter(({ states }) => states?.some(({ name }) => name === 'waterlogged'))
  blocks.define(
    ['water', 'lava', 'seagrass', 'tall_seagrass', 'kelp', 'kelp_plant', ...wettable.map(({ name }) => name)],
    {
      placed: ({ position, after, by }) => disturb(position, after, by),
      neighbourChanged: (position, state, _from, by) => disturb(position, state, by),
      scheduledTick(cell, state) {
        const fluid = fluidIn(state)
        if (!fluid) return
        const level = isSource(state) ? SOURCE : levelFor(fluid, cell)
        if (isLiquid(state)) blocks.set(cell, level === undefined ? AIR : fluid.levels[level], 'nature')
        if (fluidIn(blocks.get(cell)) === fluid) spread(fluid, cell)
      },
    },
  )
}

/** Puts a fluid into a cell. What was there soaks it up, or else drops in water and burns in lava.
 * @param {World} world @param {Vec3} cell @param {BlockState} liquid @param {Cause} by */
function pour({ blocks }, cell, liquid, by) {
  const there = blocks.get(cell)
  blocks.together(() => {
    if (liquid.holdsWater && 'waterlogged' in there.properties) blocks.set(cell, there.with({ waterlogged: true }), by)
    else {
      if (!isLiquid(there)) blocks.destroy(cell, by, { drop: liquid.holdsWater })
      blocks.set(cell, liquid, by)
    }
  })
}

module.exports = { canSoak, isLiquid, isSource, pour, server }
