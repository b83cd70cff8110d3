// Things that are fixed to a floor, a wall or a ceiling: torches, signs, banners, ladders, lanterns and switches.
// Differs from the game: hanging signs go only under a block.
/** @import { BlockState } from '../../engine/states' */
/** @import { Face, Spot } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { needsSupport } = require('../../engine/block-rules')
const { facingOf, isSide, opposite } = require('../../engine/faces')
const { stateOf } = require('../../engine/states')
const { CENTRE, isSolid, isSturdy } = require('../../engine/surfaces')

const TORCH = /^(soul_|redstone_)?torch$/
const BOARD = /(?<!wall|hanging)_(sign|banner)$/
const HEAD = /(?<!wall|piston)_(skull|head)$/
const HANGING_SIGN = /(?<!wall)_hanging_sign$/
const LANTERN = /^(soul_)?lantern$/
const SWITCH = /^lever$|_button$/

/** @param {BlockState} state @param {Spot} spot */
const onWalls = (state, { directions }) =>
  directions.filter(isSide).map((side) => state.with({ facing: opposite(side) }))

/** @param {BlockState} state @param {number} yaw */
const rotated = (state, yaw) => state.with({ rotation: Math.round(yaw / 22.5) & 15 })

/** One item with two blocks, such as the torch and the wall torch. @param {BlockState} standing @param {Spot} spot */
function standingOrOnWall(standing, spot) {
  const walls = onWalls(stateOf(standing.name.replace(/[a-z]+$/, 'wall_$&')), spot)
  return spot.directions.find((face) => face !== 'up') === 'down' ? [standing, ...walls] : [...walls, standing]
}

/** @param {BlockState} state @param {Spot} spot */
function onAnyFace(state, { directions, player }) {
  return directions.map((towards) =>
    isSide(towards)
      ? state.with({ face: 'wall', facing: opposite(towards) })
      : state.with({ face: towards === 'up' ? 'ceiling' : 'floor', facing: player.facing }),
  )
}

/** The direction in which its support lies. @param {BlockState} state @returns {Face} */
function supportSide(state) {
  const { face, hanging, facing } = state.properties
  if (face === 'ceiling' || hanging || HANGING_SIGN.test(state.name)) return 'up'
  return face === 'floor' || !facing ? 'down' : opposite(facingOf(state))
}

/** @param {World} world */
exports.server = ({ blocks }) => {
  /** @param {RegExp} names @param {(support: BlockState, face: Face) => boolean} holds */
  const heldBy = (names, holds) =>
    needsSupport(blocks, names, (position, state) => {
      const root = supportSide(state)
      return holds(blocks.beside(position, root), opposite(root))
    })

  for (const names of [TORCH, LANTERN, HANGING_SIGN]) heldBy(names, (support, face) => isSturdy(support, face, CENTRE))
  for (const names of [SWITCH, /wall_torch$|^(ladder|tripwire_hook)$/]) heldBy(names, isSturdy)
  heldBy(/(?<!hanging)_(sign|banner)$/, isSolid)

  blocks.define(TORCH, { orient: standingOrOnWall })
  blocks.define(BOARD, { orient: (state, spot) => standingOrOnWall(rotated(state, spot.player.yaw + 180), spot) })
  blocks.define(HEAD, { orient: (state, spot) => standingOrOnWall(rotated(state, spot.player.yaw), spot) })
  blocks.define(HANGING_SIGN, {
    orient: (state, { player }) => [rotated(state, Math.round(player.yaw / 90) * 90 + 180)],
  })
  blocks.define(['ladder', 'tripwire_hook'], {
    orient: (state, spot) =>
      spot.state.name === 'ladder' && facingOf(spot.state) === spot.face ? [] : onWalls(state, spot),
  })
  blocks.define(LANTERN, {
    orient: (state, { directions }) =>
      directions.filter((face) => !isSide(face)).map((face) => state.with({ hanging: face === 'up' })),
  })
  for (const names of [SWITCH, 'grindstone']) blocks.define(names, { orient: onAnyFace })
}
