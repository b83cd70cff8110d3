// What furnaces make and burn. minecraft-data has neither.
const { hasTag } = require('./tags')

/** The input, the result (where $1 is the input's part in brackets), and the faster furnace that also takes it.
 * @type {[RegExp, string, ('smoker' | 'blast_furnace')?][]} */
const RECIPES = [
  [/^(beef|porkchop|chicken|mutton|rabbit|cod|salmon)$/, 'cooked_$1', 'smoker'],
  [/^potato$/, 'baked_potato', 'smoker'],
  [/^kelp$/, 'dried_kelp', 'smoker'],
  [/^raw_(iron|gold|copper)$/, '$1_ingot', 'blast_furnace'],
  [/^(?:deepslate_|nether_)?(iron|gold|copper)_ore$/, '$1_ingot', 'blast_furnace'],
  [/^(?:deepslate_|nether_)?(coal|diamond|emerald|redstone|quartz)_ore$/, '$1', 'blast_furnace'],
  [/^(?:deepslate_)?lapis_ore$/, 'lapis_lazuli', 'blast_furnace'],
  [/^ancient_debris$/, 'netherite_scrap', 'blast_furnace'],
  [
    /^(?:iron|chainmail)_(?:\w*axe|shovel|hoe|sword|helmet|chestplate|leggings|boots|horse_armor)$/,
    'iron_nugget',
    'blast_furnace',
  ],
  [/^golden_(?:\w*axe|shovel|hoe|sword|helmet|chestplate|leggings|boots|horse_armor)$/, 'gold_nugget', 'blast_furnace'],
  [/^\w+_(?:log|wood)$/, 'charcoal'],
  [/^(?:red_)?sand$/, 'glass'],
  [/^cobblestone$/, 'stone'],
  [/^cobbled_deepslate$/, 'deepslate'],
  [/^(stone|sandstone|red_sandstone|basalt)$/, 'smooth_$1'],
  [/^quartz_block$/, 'smooth_quartz'],
  [/^((?:stone|nether|deepslate|polished_blackstone)_bricks|deepslate_tiles)$/, 'cracked_$1'],
  [/^clay_ball$/, 'brick'],
  [/^clay$/, 'terracotta'],
  [/^(?!\w+_glazed)(\w+)_terracotta$/, '$1_glazed_terracotta'],
  [/^netherrack$/, 'nether_brick'],
  [/^resin_clump$/, 'resin_brick'],
  [/^cactus$/, 'green_dye'],
  [/^sea_pickle$/, 'lime_dye'],
  [/^wet_sponge$/, 'sponge'],
  [/^chorus_fruit$/, 'popped_chorus_fruit'],
]

/** Ticks in a plain furnace, for item names and #tags. @type {[number, string][]} */
const FUELS = [
  [20000, 'lava_bucket'],
  [16000, 'coal_block'],
  [4001, 'dried_kelp_block'],
  [2400, 'blaze_rod'],
  [1600, 'coal charcoal'],
  [1200, '#boats'],
  [800, '#hanging_signs'],
  [
    300,
    `#logs #bamboo_blocks #planks #wooden_stairs #wooden_trapdoors #wooden_pressure_plates #wooden_fences #fence_gates
    #banners bamboo_mosaic bamboo_mosaic_stairs note_block bookshelf chiseled_bookshelf lectern jukebox chest trapped_chest
    crafting_table daylight_detector bow crossbow fishing_rod ladder loom barrel cartography_table fletching_table
    smithing_table composter mangrove_roots`,
  ],
  [200, '#signs #wooden_doors wooden_shovel wooden_sword wooden_hoe wooden_axe wooden_pickaxe'],
  [150, '#wooden_slabs bamboo_mosaic_slab'],
  [100, '#wool #wooden_buttons #saplings stick bowl dead_bush'],
  [67, '#wool_carpets'],
  [50, 'bamboo scaffolding'],
]
const FUEL_LISTS = FUELS.map(([ticks, names]) => ({ ticks, names: names.split(/\s+/) }))

/** @param {string} item @param {string} furnace the block's name @returns {string | undefined} */
function smeltedFrom(item, furnace) {
  const recipe = RECIPES.find(([input, , faster]) => input.test(item) && (furnace === 'furnace' || furnace === faster))
  return recipe && item.replace(recipe[0], recipe[1])
}

/** @param {string} item @returns {number} 0 for what does not burn */
function burnTicks(item) {
  if (hasTag('item', item, 'non_flammable_wood')) return 0
  const fits = (/** @type {string} */ name) => (name[0] === '#' ? hasTag('item', item, name.slice(1)) : name === item)
  return FUEL_LISTS.find(({ names }) => names.some(fits))?.ticks ?? 0
}

module.exports = { burnTicks, smeltedFrom }
