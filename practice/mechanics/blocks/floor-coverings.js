// Carpets, snow, pressure plates, rails and candles lie on a floor, and go when it goes.
// Differs from the game: rails do not bend, and there are no sea pickles, petals or potted plants.
/** @import { BlockState } from '../../engine/states' */
/** @import { World } from '../../engine/world' */
const { fitsNeighbours, needsSupport } = require('../../engine/block-rules')
const { axisOf } = require('../../engine/faces')
const { CENTRE, RIM, covers, isSolid, isSturdy } = require('../../engine/surfaces')

/** @type {[RegExp, (floor: BlockState) => boolean][]} */
const FLOORS = [
  [/_carpet$/, (floor) => !floor.isAir],
  [
    /^snow$/,
    (floor) => !/^((packed_)?ice|barrier)$/.test(floor.name) && (covers(floor, 'up') || isSturdy(floor, 'up')),
  ],
  [/_pressure_plate$/, (floor) => isSturdy(floor, 'up', RIM) || isSturdy(floor, 'up', CENTRE)],
  [/rail$|^(repeater|comparator)$/, (floor) => isSturdy(floor, 'up', RIM)],
  [/cake$/, isSolid],
]

/** @param {World} world */
exports.server = ({ blocks }) => {
  for (const [names, holds] of FLOORS) needsSupport(blocks, names, (position) => holds(blocks.beside(position, 'down')))

  blocks.define(/rail$/, {
    orient: (state, { player }) => [state.with({ shape: axisOf(player.facing) === 'x' ? 'east_west' : 'north_south' })],
  })
  blocks.define('snow', {
    merge(state, { face }, clicked) {
      const layers = Number(state.properties.layers)
      return layers < 8 && (face === 'up' || !clicked) ? state.with({ layers: layers + 1 }) : undefined
    },
  })
  blocks.define(/candle$/, {
    // A candle needs its floor only at the moment of placing.
    survives: (position) => isSturdy(blocks.beside(position, 'down'), 'up', CENTRE),
    merge(state, { player }) {
      const candles = Number(state.properties.candles)
      return candles < 4 && !player.sneaking ? state.with({ candles: candles + 1 }) : undefined
    },
  })
  fitsNeighbours(blocks, ['grass_block', 'podzol', 'mycelium'], (position, state) =>
    state.with({ snowy: /^(snow|snow_block|powder_snow)$/.test(blocks.beside(position, 'up').name) }),
  )
}
