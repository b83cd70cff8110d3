// prismarine-viewer's block models, with its gaps filled.
const fs = require('node:fs')

const ASSETS = '1.21.4'
/** @type {Record<string, string>} */
const RENAMED = { grass: 'short_grass', grass_path: 'dirt_path', iron_chain: 'chain' }
/** Blocks that are newer than the pictures, and the nearest in shape and colour. @type {[RegExp, string][]} */
const LOOK_ALIKES = [
  [/^.*_shelf$/, 'bookshelf'],
  [/pale_oak/, 'birch'],
  [/pale_moss/, 'moss'],
  [/^pale_hanging_moss$/, 'hanging_roots'],
  [/^creaking_heart$/, 'dark_oak_log'],
  [/(open|closed)_eyeblossom/, 'orange_tulip'],
  [/^resin_block$/, 'honeycomb_block'],
  [/^resin_clump$/, 'glow_lichen'],
  [/^(chiseled_)?resin_brick/, 'brick'],
  [/^(firefly_)?bush$/, 'fern'],
  [/^.*_dry_grass$/, 'dead_bush'],
  [/^(wildflowers|leaf_litter|cactus_flower)$/, 'moss_carpet'],
  [/golden_dandelion/, 'dandelion'],
  [/^.*copper_bars$/, 'iron_bars'],
  [/^.*copper_(chain|chest|lantern|torch|wall_torch)$/, '$1'],
  [/^.*_lightning_rod$/, 'lightning_rod'],
  [/^.*copper_golem_statue$/, 'copper_grate'],
  [/^dried_ghast$/, 'decorated_pot'],
  [/^sulfur_spike$/, 'pointed_dripstone'],
  [/^.*sulfur.*_(slab|stairs|wall)$/, 'end_stone_brick_$1'],
  [/^sulfur$|^potent_sulfur$/, 'end_stone'],
  [/^.*sulfur.*$/, 'end_stone_bricks'],
  [/^.*cinnabar.*_(slab|stairs|wall)$/, 'red_nether_brick_$1'],
  [/^cinnabar$/, 'red_terracotta'],
  [/^.*cinnabar.*$/, 'red_nether_bricks'],
]
/**
 * The game draws these as entities, so they have no model. Each gets a box: which blocks, the block whose texture it
 * takes, and its corners in sixteenths.
 * @type {[RegExp, string, number[], number[]][]}
 */
const BOX_MODELS = [
  [/^ender_chest$/, 'obsidian', [1, 0, 1], [15, 14, 15]],
  [/^.*chest$/, 'barrel', [1, 0, 1], [15, 14, 15]],
  [/^(.+)_bed$/, '$1_wool', [0, 3, 0], [16, 9, 16]],
  [/^(.+?)(_wall)?_banner$/, '$1_wool', [2, 0, 7], [14, 16, 9]],
  [/^(.+?)(_wall)?(_hanging)?_sign$/, '$1_planks', [1, 5, 7], [15, 14, 9]],
  [/^(.+)_shulker_box$/, '$1_concrete', [0, 0, 0], [16, 16, 16]],
  [/^shulker_box$/, 'purpur_block', [0, 0, 0], [16, 16, 16]],
  [/^decorated_pot$/, 'terracotta', [1, 0, 1], [15, 16, 15]],
]

/** The viewer takes every name with "air" in it for air, and so would draw no stairs. @param {string} name */
function modelName(name) {
  const alike = LOOK_ALIKES.find(([pattern]) => pattern.test(name))
  return (RENAMED[name] ?? (alike ? name.replace(...alike) : name)).replace('stairs', 'steps')
}

/** @param {any} state @param {number[]} from @param {number[]} to */
function boxOf(state, from, to) {
  const { model } = Object.values(state.variants).flat()[0]
  const faces = Object.entries(model.elements[0].faces).map(([side, { texture }]) => [side, { texture }])
  return { ...model, ao: false, elements: [{ from, to, faces: Object.fromEntries(faces) }] }
}

/** @returns {Record<string, any>} */
function loadModels() {
  const path = require.resolve(`prismarine-viewer/public/blocksStates/${ASSETS}.json`)
  const states = JSON.parse(fs.readFileSync(path, 'utf8'))
  for (const name of Object.keys(states)) {
    const [pattern, texture, from, to] = BOX_MODELS.find(([pattern]) => pattern.test(name)) ?? []
    const source = pattern && texture && states[name.replace(pattern, texture)]
    if (source && from && to) {
      const model = boxOf(source, from, to)
      const turned = { model, y: 90 }
      states[name] = { variants: { 'facing=east|west,rotation=3|4|5|11|12|13': turned, '': { model } } }
    }
    states[modelName(name)] ??= states[name]
  }
  return states
}

module.exports = { ASSETS, loadModels, modelName }
