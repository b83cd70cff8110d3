// Doors, trapdoors and fence gates.
/** @import { Click, Spot } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { fitsNeighbours, hasTwoParts, needsSupport, otherHalf } = require('../../engine/block-rules')
const { STEP, anticlockwise, clockwise, facingOf, isSide, opposite } = require('../../engine/faces')
const { isSturdy } = require('../../engine/surfaces')

const DOOR = /_door$/
const GATE = /_fence_gate$/

/** @param {World} world */
exports.server = ({ blocks }) => {
  /** Beside another door it mirrors that one; else the hinge goes to the more solid side, or the side clicked.
   * @param {Spot} spot */
  function hingeFor({ player, target, hit }) {
    const [left, right] = [anticlockwise(player.facing), clockwise(player.facing)].map((side) => {
      const [lower, upper] = [target, target.offset(0, 1, 0)].map((cell) => blocks.beside(cell, side))
      const door = DOOR.test(lower.name) && lower.properties.half === 'lower'
      return { door, cubes: Number(lower.isFullCube) + Number(upper.isFullCube) }
    })
    if ((left.door && !right.door) || right.cubes > left.cubes) return 'right'
    if ((right.door && !left.door) || left.cubes > right.cubes) return 'left'
    return hit.offset(-0.5, 0, -0.5).dot(STEP[clockwise(player.facing)]) > 0 ? 'right' : 'left'
  }

  /** @param {Click} click */
  function swing({ player, position, state }) {
    if (state.name.startsWith('iron_')) return false
    const swung = state.with({ open: !state.properties.open })
    blocks.together(() => {
      blocks.set(position, swung, player.name)
      const other = DOOR.test(state.name) && otherHalf(position, swung)
      if (other && blocks.get(other.position).name === state.name) blocks.set(other.position, other.state, player.name)
    })
    return true
  }

  blocks.define(DOOR, {
    orient: (state, spot) => [state.with({ facing: spot.player.facing, hinge: hingeFor(spot) })],
    use: swing,
  })
  hasTwoParts(blocks, DOOR, otherHalf)
  needsSupport(
    blocks,
    DOOR,
    (position, state) => state.properties.half === 'upper' || isSturdy(blocks.beside(position, 'down'), 'up'),
  )

  blocks.define(/_trapdoor$/, {
    orient: (state, { player, face, hit, replacesClicked }) => [
      isSide(face) && !replacesClicked
        ? state.with({ facing: face, half: hit.y > 0.5 ? 'top' : 'bottom' })
        : state.with({ facing: opposite(player.facing), half: face === 'up' ? 'bottom' : 'top' }),
    ],
    use: swing,
  })

  blocks.define(GATE, {
    orient: (state, { player }) => [state.with({ facing: player.facing })],
    use(click) {
      const { state, player } = click
      // A gate opens away from whoever opens it.
      const turns = !state.properties.open && facingOf(state) === opposite(player.facing)
      return swing({ ...click, state: turns ? state.with({ facing: player.facing }) : state })
    },
  })
  fitsNeighbours(blocks, GATE, (position, state) => {
    const ends = [clockwise(facingOf(state)), anticlockwise(facingOf(state))]
    return state.with({ in_wall: ends.some((side) => blocks.beside(position, side).name.endsWith('_wall')) })
  })
}
