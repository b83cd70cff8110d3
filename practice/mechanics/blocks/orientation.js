// Which way logs, machines and ornaments point when they are placed.
/** @import { Face, Spot } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { axisOf, clockwise, facesAlong, isSide, opposite } = require('../../engine/faces')
const { registry } = require('../../engine/registry')

/** @type {[RegExp, (spot: Spot) => Face][]} */
const FACINGS = [
  [
    /_glazed_terracotta$|^(carved_pumpkin|jack_o_lantern|loom|stonecutter|lectern|beehive|bee_nest)$/,
    ({ player }) => opposite(player.facing),
  ],
  [/^(chiseled_bookshelf|ender_chest|repeater|comparator|pink_petals)$/, ({ player }) => opposite(player.facing)],
  [/^((soul_)?campfire|decorated_pot|calibrated_sculk_sensor)$/, ({ player }) => player.facing],
  [/anvil$/, ({ player }) => clockwise(player.facing)],
  [/^(dispenser|dropper|(sticky_)?piston)$/, ({ player }) => opposite(facesAlong(player.gaze)[0])],
  [/^observer$/, ({ player }) => facesAlong(player.gaze)[0]],
  [/shulker_box$|_amethyst_bud$|^(amethyst_cluster|lightning_rod)$/, ({ face }) => face],
  [
    /^end_rod$/,
    ({ face, state }) => (state.name === 'end_rod' && state.properties.facing === face ? opposite(face) : face),
  ],
  [/^hopper$/, ({ face }) => (isSide(face) ? opposite(face) : 'down')],
]

/** @param {World} world */
exports.server = ({ blocks }) => {
  for (const [names, facing] of FACINGS) {
    blocks.define(names, { orient: (state, spot) => [state.with({ facing: facing(spot) })] })
  }
  const pillars = registry.blocksArray.filter(({ states }) =>
    states?.some(({ name, num_values: count }) => name === 'axis' && count === 3),
  )
  blocks.define(
    pillars.map(({ name }) => name),
    { orient: (state, { face }) => [state.with({ axis: axisOf(face) })] },
  )
}
