// Paper's anti-xray with its default settings. Chunks are sent with false blocks wherever nobody could see, and the
// truth follows for two blocks around each block that is struck or opened.
/** @import { Chunk } from '../engine/chunks' */
/** @import { World } from '../engine/world' */
const { Vec3 } = require('vec3')
const { MIN_Y } = require('../engine/chunks')
const { registry } = require('../engine/registry')
const { stateById, stateOf } = require('../engine/states')
const { isOpaqueCube } = require('../engine/surfaces')
const { LAYER, SECTIONS, SECTION_BIOMES, SECTION_BLOCKS, emptyDraft } = require('../terrain/draft')
const { packSections } = require('../terrain/packing')
const { mannersOf } = require('./switches')

const HEIGHT = 64
const RADIUS = 2
const LAST_DIG_STATUS = 2
const ORES = ['coal', 'copper', 'iron', 'gold', 'lapis', 'redstone', 'diamond', 'emerald']
const DECOYS = [
  ...ORES.flatMap((ore) => [`${ore}_ore`, `deepslate_${ore}_ore`]),
  ...['raw_copper_block', 'raw_iron_block', 'mossy_cobblestone', 'obsidian', 'clay'],
]
// Only mode 1 hides chests, since the others would have to make false ones.
const HIDDEN = [...DECOYS, 'chest', 'ender_chest']
const SCRAMBLED = [...DECOYS, 'stone', 'deepslate', 'oak_planks']
// Paper asks whether a block carries redstone power, which nearly all opaque cubes do, and a few others.
const COVERS = /^(mud|soul_sand)$/
const NEVER_COVERS = /^(glowstone|sea_lantern|tnt|observer|redstone_block|(sticky_)?piston|tinted_glass)$/

const STEPS = [-2, -1, 0, 1, 2]
const NEARBY = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => [x, y, z]))).filter(
  (step) => step.some(Boolean) && step.reduce((sum, part) => sum + Math.abs(part), 0) <= RADIUS,
)

/** A test of state ids that remembers its answers. @param {(state: import('../engine/states').BlockState) => boolean} test */
function byState(test) {
  const answers = new Int8Array(Object.keys(registry.blocksByStateId).length)
  return (/** @type {number} */ id) => {
    answers[id] ||= test(stateById(id)) ? 1 : -1
    return answers[id] > 0
  }
}

const covers = byState((state) => COVERS.test(state.name) || (isOpaqueCube(state) && !NEVER_COVERS.test(state.name)))
const isHidden = byState(({ name }) => HIDDEN.includes(name))
const isScrambled = byState(({ name }) => SCRAMBLED.includes(name))
const [STONE, DEEPSLATE, ...DECOY_IDS] = ['stone', 'deepslate', ...DECOYS].map((name) => stateOf(name).id)

/** @param {Chunk} chunk */
function draftOf({ column }) {
  const draft = emptyDraft()
  for (let section = 0; section < SECTIONS; section++) {
    const [blocks, biomes] = [column.sections[section], column.biomes[section]]
    for (let i = 0; i < SECTION_BIOMES; i++) draft.biomes[section * SECTION_BIOMES + i] = biomes.data.get(i)
    if (!blocks.solidBlockCount) continue
    for (let i = 0; i < SECTION_BLOCKS; i++) draft.blocks[section * SECTION_BLOCKS + i] = blocks.data.get(i)
  }
  return draft
}

/** A block beside a chunk that is not loaded stays true, as in Paper. @param {World} world @param {Chunk} chunk @param {number} mode */
function obfuscated(world, chunk, mode) {
  const draft = draftOf(chunk)
  const truth = draft.blocks.slice()
  const isReplaced = mode === 1 ? isHidden : isScrambled
  const anyDecoy = () => DECOY_IDS[Math.floor(world.random() * DECOY_IDS.length)]
  /** @param {number} x @param {number} y @param {number} z */
  const idAt = (x, y, z) =>
    (x | z) & ~15 ? world.blocks.at(chunk.x * 16 + x, y, chunk.z * 16 + z).id : truth[(y - MIN_Y) * LAYER + z * 16 + x]
  for (let y = MIN_Y + 1; y < HEIGHT; y++) {
    const ofLayer = mode === 3 ? anyDecoy() : y < 0 ? DEEPSLATE : STONE
    for (let cell = 0; cell < LAYER; cell++) {
      const index = (y - MIN_Y) * LAYER + cell
      const x = cell & 15
      const z = cell >> 4
      if (!isReplaced(truth[index]) || !covers(truth[index + LAYER]) || !covers(truth[index - LAYER])) continue
      if (!covers(idAt(x - 1, y, z)) || !covers(idAt(x + 1, y, z))) continue
      if (!covers(idAt(x, y, z - 1)) || !covers(idAt(x, y, z + 1))) continue
      draft.blocks[index] = mode === 2 ? anyDecoy() : ofLayer
    }
  }
  const used = chunk.column.sections.findLastIndex((section) => section.solidBlockCount > 0) + 1
  return packSections(draft, used)
}

/** @param {World} world */
exports.server = (world) => {
  /** @param {Vec3} position */
  function revealAround(position) {
    const mode = mannersOf(world).antiXray
    if (!mode || position.y >= HEIGHT + RADIUS) return
    for (const [dx, dy, dz] of NEARBY) {
      const cell = position.offset(dx, dy, dz)
      if ((mode === 1 ? isHidden : isScrambled)(world.blocks.get(cell).id)) world.hooks.resendBlock.emit(cell)
    }
  }

  world.hooks.shownSections.add((chunk) => {
    const mode = mannersOf(world).antiXray
    return mode ? obfuscated(world, chunk, mode) : undefined
  })
  world.hooks.blockChanged.add(({ position, before, after }) => {
    if (covers(before.id) && !covers(after.id)) revealAround(position)
  })
  world.onPacket('block_dig', (player, { status, location: { x, y, z } }) => {
    if (status <= LAST_DIG_STATUS && player.reaches(new Vec3(x, y, z))) revealAround(new Vec3(x, y, z))
  })
}
