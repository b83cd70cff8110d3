// Draws seeded trips on a world's terrain, and says which can be made. It shares no code with the bot's planner:
// it floods the blocks with a walker's plain rules. It reads a request on its standard input and prints the trips.
const fs = require('node:fs')
const registry = require('prismarine-registry')('1.21.4')
const Block = require('prismarine-block')(registry)
const { openTerrain } = require('../practice/terrain')

const [SHORTEST, LONGEST] = [25, 150]
/** A way may leave the area in which the trips lie by this much. */
const MARGIN = 32
const HARMFUL = /lava|fire|cactus|magma|berry_bush|powder_snow|cobweb|dripstone/
const WET = /water|kelp|seagrass/
const NEIGHBOURS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
]

function diceOf(seed) {
  let state = seed
  return (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return low + Math.floor((state / 2 ** 32) * (high - low + 1))
  }
}

async function blocksOf(options, [x0, z0, x1, z1]) {
  const terrain = await openTerrain({ registry, ...options })
  const columns = new Map()
  for (let x = (x0 - MARGIN) >> 4; x <= (x1 + MARGIN) >> 4; x++) {
    for (let z = (z0 - MARGIN) >> 4; z <= (z1 + MARGIN) >> 4; z++) columns.set(x * 4096 + z, await terrain.load(x, z))
  }
  await terrain.close()
  const kinds = []
  const kindOf = ({ name, shapes }) => ({
    name,
    top: Math.max(0, ...shapes.map((shape) => shape[4])),
    harmful: HARMFUL.test(name),
    wet: WET.test(name),
  })
  return (x, y, z) => {
    const id = columns.get((x >> 4) * 4096 + (z >> 4))?.getBlockStateId({ x: x & 15, y, z: z & 15 })
    if (id === undefined) return { name: 'edge', top: 1, harmful: true }
    kinds[id] ??= kindOf(Block.fromStateId(id, 0))
    return kinds[id]
  }
}

class Walker {
  constructor(block) {
    this.block = block
  }

  isOpen(x, y, z) {
    const { top, harmful, wet } = this.block(x, y, z)
    return !top && !harmful && !wet
  }

  /** The height of the feet of somebody who stands or swims in a cell, with their head in the air. */
  feetIn(x, y, z) {
    const [under, here] = [this.block(x, y - 1, z), this.block(x, y, z)]
    if (here.harmful || under.harmful || here.top >= 1 || !this.isOpen(x, y + 1, z)) return undefined
    if (here.top > 0.2 && !this.isOpen(x, y + 2, z)) return undefined
    return here.wet || here.top || under.top === 1 ? y + here.top : undefined
  }

  /** Dry ground under the sky or under leaves. */
  ground(x, z) {
    let y = 250
    while (y > 0 && (this.isOpen(x, y, z) || this.block(x, y, z).name.endsWith('_leaves'))) y--
    const { name, top, wet } = this.block(x, y, z)
    if (top === 1) y++
    const besideLava = [-1, 0, 1].some((dx) =>
      [-1, 0, 1].some((dz) => this.block(x + dx, y - 1, z + dz).name === 'lava'),
    )
    const feet = wet || besideLava || name.endsWith('_log') ? undefined : this.feetIn(x, y, z)
    return feet === undefined ? undefined : { cell: [x, y, z], feet }
  }

  /** Steps up one block, down three, or from any height into water. */
  step(x, y, z, toX, toZ) {
    const feet = this.feetIn(x, y, z)
    const higher = this.feetIn(toX, y + 1, toZ)
    if (higher !== undefined) return higher - feet <= 1.2 && this.isOpen(x, y + 2, z) ? y + 1 : undefined
    for (let toY = y; toY > y - 20 && this.isOpen(toX, toY + 1, toZ); toY--) {
      const lower = this.feetIn(toX, toY, toZ)
      if (lower !== undefined) return feet - lower <= 3 || this.block(toX, toY, toZ).wet ? toY : undefined
    }
    return undefined
  }

  reaches(from, to) {
    const key = (x, y, z) => ((x & 1023) << 19) | ((z & 1023) << 9) | (y & 511)
    const seen = new Set([key(...from)])
    const queue = [from]
    for (const [x, y, z] of queue) {
      if (Math.hypot(x - to[0], y - to[1], z - to[2]) <= 1) return true
      for (const [dx, dz] of NEIGHBOURS) {
        const toY = this.step(x, y, z, x + dx, z + dz)
        if (toY === undefined || seen.has(key(x + dx, toY, z + dz))) continue
        seen.add(key(x + dx, toY, z + dz))
        queue.push([x + dx, toY, z + dz])
      }
    }
    return false
  }
}

/** A trip begins where the last one ended, if that could be reached, so that little land has to be loaded anew. */
async function draw({ options, area, count, seed }) {
  const walker = new Walker(await blocksOf(options, area))
  const roll = diceOf(seed)
  const somewhere = () => walker.ground(roll(area[0], area[2]), roll(area[1], area[3])) ?? somewhere()
  const trips = []
  for (let from = somewhere(); trips.length < count; ) {
    const to = somewhere()
    const blocks = Math.hypot(to.cell[0] - from.cell[0], to.cell[2] - from.cell[2])
    if (blocks < SHORTEST || blocks > LONGEST) continue
    const reachable = walker.reaches(from.cell, to.cell)
    trips.push({ start: [from.cell[0] + 0.5, from.feet, from.cell[2] + 0.5], goal: to.cell, reachable })
    from = reachable ? to : somewhere()
  }
  return trips
}

draw(JSON.parse(fs.readFileSync(0, 'utf8'))).then((trips) => console.log(JSON.stringify(trips)))
