// What is ahead of the bot's eyes: as facts, and as scenery for the renderer. Neither turns its head.
const { deflateSync } = require('node:zlib')
const { Vec3 } = require('vec3')
const { droppedItem } = require('../runtime/evidence')
const { is } = require('../runtime/facts')
const { EYE_HEIGHT, eyesOf } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { signs } = require('./surroundings')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-entity').Entity} Entity */
/** @typedef {Op.ViewQuery['aim']} Aim */
/** @typedef {{eye: Vec3, yaw: number, pitch: number}} Camera */

const RANGE = 32
const PICTURE_RANGE = 48
// Tangents of half the field of view, which is 70 degrees high.
const [HALF_WIDE, HALF_HIGH] = [1.12, 0.7]
const [COLUMNS, ROWS] = [41, 25]
const MOST_KINDS = 16
const MOST_THINGS = 12

/** @param {{yaw: number, pitch: number}} turned */
function ahead({ yaw, pitch }) {
  return new Vec3(-Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch))
}

/** @param {Bot} bot @param {Vec3} cell */
function nameAt(bot, cell) {
  return bot.registry.blocksByStateId[bot.world.getBlockStateId(cell)]?.name ?? 'air'
}

/**
 * The blocks that a ray passes, as far as the first that cannot be seen through.
 * @param {Bot} bot @param {Vec3} from @param {Vec3} direction A unit vector. @param {number} range
 */
function trace(bot, from, direction, range) {
  const cell = from.floored()
  const axes = /** @type {const} */ (['x', 'y', 'z'])
  const next = axes.map((axis) => Math.abs((cell[axis] + Number(direction[axis] >= 0) - from[axis]) / direction[axis]))
  const passed = []
  for (;;) {
    const distance = Math.min(...next)
    // Written so that a position that is not a number ends the ray too.
    if (!(distance <= range)) return { passed, stop: undefined }
    const index = next.indexOf(distance)
    cell[axes[index]] += Math.sign(direction[axes[index]])
    next[index] += Math.abs(1 / direction[axes[index]])
    const name = nameAt(bot, cell)
    if (is('air', name)) continue
    passed.push({ name, ...cell, distance: Math.round(distance) })
    if (!is('see_through', name)) return { passed, stop: passed.at(-1) }
  }
}

/** Someone who shows a thing looks either at it, or at the bot with the thing behind them. @param {Bot} bot @param {Entity} player */
function shownBy(bot, player) {
  const [head, gaze] = [player.position.offset(0, EYE_HEIGHT, 0), ahead(player)]
  const atBot = gaze.dot(bot.entity.position.minus(player.position).normalize()) > 0.8
  const stop = atBot ? undefined : trace(bot, head, gaze, PICTURE_RANGE).stop
  return stop ? new Vec3(stop.x + 0.5, stop.y + 0.5, stop.z + 0.5) : head
}

/** @param {Bot} bot @param {Aim} aim @returns {Camera} */
function cameraFor(bot, { player, at, yaw = bot.entity.yaw, pitch = bot.entity.pitch }) {
  const eye = eyesOf(bot)
  const shower = player ? bot.players[player]?.entity : undefined
  const way = (shower ? shownBy(bot, shower) : at && new Vec3(...at).offset(0.5, 0.5, 0.5))?.minus(eye)
  if (!way) return { eye, yaw, pitch }
  return { eye, yaw: Math.atan2(-way.x, -way.z), pitch: Math.atan2(way.y, Math.hypot(way.x, way.z)) }
}

/** @param {Camera} camera */
function facing({ yaw, pitch }) {
  if (Math.abs(pitch) > 1.2) return pitch > 0 ? 'up' : 'down'
  const points = ['north', 'north-west', 'west', 'south-west', 'south', 'south-east', 'east', 'north-east']
  return points[Math.round(yaw / (Math.PI / 4)) & 7]
}

/** What is overhead: nothing, leaves, the ground itself, or a roof. @param {Bot} bot @param {Vec3} eye */
function cover(bot, eye) {
  const above = []
  for (let y = 1; y <= 384; y++) above.push(nameAt(bot, eye.floored().offset(0, y, 0)))
  const solid = above.filter((name) => !is('air', name))
  if (solid.filter((name) => is('rock', name) || is('earth', name) || is('bedding', name)).length >= 3) return 'cave'
  if (above[0] === 'water') return 'water'
  if (solid.some((name) => !is('leaves', name) && !is('log', name) && !is('gives_way', name))) return 'roof'
  return solid.length ? 'trees' : 'sky'
}

/** Only what a player could see from there, since servers ban X-ray. @param {Bot} bot @param {Op.ViewQuery} request */
async function view(bot, { aim }) {
  const camera = cameraFor(bot, aim)
  const { eye } = camera
  const [forward, right] = [ahead(camera), ahead({ yaw: camera.yaw - Math.PI / 2, pitch: 0 })]
  const up = right.cross(forward)
  /** @type {Map<string, {name: string, x: number, y: number, z: number, distance: number, rays: number}>} */
  const kinds = new Map()
  for (let row = 0; row < ROWS; row++) {
    for (let column = 0; column < COLUMNS; column++) {
      const across = right.scaled(HALF_WIDE * ((2 * column) / (COLUMNS - 1) - 1))
      const ray = forward.plus(across).add(up.scaled(HALF_HIGH * ((2 * row) / (ROWS - 1) - 1)))
      for (const block of trace(bot, eye, ray.normalize(), RANGE).passed) {
        const known = kinds.get(block.name)
        const nearest = known && known.distance <= block.distance ? known : block
        kinds.set(block.name, { ...nearest, rays: (known?.rays ?? 0) + 1 })
      }
    }
    await new Promise(setImmediate)
  }

  /** @param {Vec3} point */
  function isVisible(point) {
    const way = point.minus(eye)
    const depth = way.dot(forward)
    const framed = Math.abs(way.dot(right)) <= depth * HALF_WIDE && Math.abs(way.dot(up)) <= depth * HALF_HIGH
    return framed && way.norm() <= RANGE && !trace(bot, eye, way.unit(), way.norm()).stop
  }
  /** @param {Entity} entity */
  const whereIs = ({ position }) => ({ ...position.floored(), distance: Math.round(position.distanceTo(eye)) })
  const seen = Object.values(bot.entities)
    .filter((each) => each !== bot.entity)
    .filter(({ position, height }) => [0.1, 0.9 * height].some((rise) => isVisible(position.offset(0, rise, 0))))
    .sort((a, b) => a.position.distanceTo(eye) - b.position.distanceTo(eye))
  const [drops, beings] = [true, false].map((wanted) =>
    seen.filter(({ name }) => (name === 'item') === wanted).slice(0, MOST_THINGS),
  )
  return {
    facing: facing(camera),
    under: cover(bot, eye),
    biome: bot.registry.biomes[bot.world.getBiome(eye.floored())]?.name.replace('minecraft:', '') ?? '',
    is_day: bot.time.isDay ?? true,
    centre: trace(bot, eye, forward, RANGE).stop ?? null,
    blocks: [...kinds.values()]
      .sort((a, b) => b.rays - a.rays)
      .slice(0, MOST_KINDS)
      .map(({ rays, ...nearest }) => nearest),
    entities: beings.map((each) => ({ name: each.username ?? each.name, kind: each.type, ...whereIs(each) })),
    drops: drops.map((each) => ({ item: droppedItem(each)?.name, count: droppedItem(each)?.count, ...whereIs(each) })),
    signs: signs(bot, { radius: RANGE / 2 }).filter(({ x, y, z }) => isVisible(new Vec3(x + 0.5, y + 0.5, z + 0.5))),
  }
}

/**
 * The sections around the camera, as deflated 16-bit entries of `palette`, x running fastest and then z. Blocks go by
 * name and properties, so that the renderer need not know the server's version. Entry 0 is air.
 * @param {Bot} bot @param {Op.SceneryQuery} request
 */
async function scenery(bot, { aim }) {
  const camera = cameraFor(bot, aim)
  const { eye } = camera
  const [low, high] = [-1, 1].map((sign) => eye.plus(new Vec3(1, 1, 1).scale(sign * PICTURE_RANGE)).floored())
  const palette = [{ name: 'air', properties: {}, cube: false, transparent: true }]
  const entries = new Map([[0, 0]])
  /** @param {number} state @param {Vec3} position */
  function addEntry(state, position) {
    const block = bot.blockAt(position, false)
    const cube = String(block?.shapes) === '0,0,0,1,1,1'
    const properties = block?.getProperties() ?? {}
    entries.set(state, palette.length)
    return palette.push({ name: block?.name || 'air', properties, cube, transparent: block?.transparent ?? true }) - 1
  }
  const floor = /** @type {{minY?: number}} */ (bot.game).minY ?? 0
  const forward = ahead(camera)
  const sections = []
  const at = new Vec3(0, 0, 0)
  for (let x = low.x >> 4; x <= high.x >> 4; x++) {
    for (let z = low.z >> 4; z <= high.z >> 4; z++) {
      const column = /** @type {any} */ (bot.world.getColumn(x, z))
      for (let y = low.y >> 4; column && y <= high.y >> 4; y++) {
        const section = column.sections[y - (floor >> 4)]
        const way = new Vec3(16 * x + 8, 16 * y + 8, 16 * z + 8).subtract(eye)
        if (!section || section.solidBlockCount === 0 || way.dot(forward) < -16 || way.norm() > PICTURE_RANGE + 16)
          continue
        const cells = new Uint16Array(4096)
        for (let index = 0; index < 4096; index++) {
          const state = column.getBlockStateId(at.set(index & 15, 16 * y + (index >> 8), (index >> 4) & 15))
          cells[index] = entries.get(state) ?? addEntry(state, at.offset(16 * x, 0, 16 * z))
        }
        sections.push({ x, y, z, cells: deflateSync(cells, { level: 1 }).toString('base64') })
      }
    }
    await new Promise(setImmediate)
  }
  const entities = Object.values(bot.entities)
    .filter((each) => each !== bot.entity && each.position.distanceTo(eye) <= PICTURE_RANGE)
    .sort((a, b) => a.position.distanceTo(eye) - b.position.distanceTo(eye))
    .slice(0, 4 * MOST_THINGS)
    .map(({ name, username, position, yaw, width, height }) => ({ name, username, position, yaw, width, height }))
  return {
    camera,
    range: PICTURE_RANGE,
    facing: facing(camera),
    under: cover(bot, eye),
    dimension: bot.game.dimension,
    is_day: bot.time.isDay ?? true,
    biome: bot.registry.biomes[bot.world.getBiome(eye.floored())]?.name.replace('minecraft:', '') ?? 'plains',
    palette,
    sections,
    entities,
  }
}

handle('ViewQuery', view)
handle('SceneryQuery', scenery)
