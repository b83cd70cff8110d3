// Signs are written on by whoever last opened them, on the side that they face.
// Differs from the game: there is no dye or wax.
/** @import { Vec3 } from 'vec3' */
/** @import { Player } from '../../engine/player' */
/** @import { Triple } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const nbt = require('prismarine-nbt')
const { loadedPoint } = require('../../control/validation')
const { positionKey, positionOfKey } = require('../../engine/blocks')
const { chunkKey } = require('../../engine/chunks')
const { UserError } = require('../../engine/errors')
const { SIDES, facingOf } = require('../../engine/faces')
const { nbtSafe } = require('../../engine/text')

/** @typedef {{front: string[], back: string[]}} Sign */

const SIGN = /_sign$/
const BLANK = ['', '', '', '']
const LONGEST_LINE = 384
const EDITING_SLACK = 4
const [SIGN_ENTITY, HANGING_SIGN_ENTITY] = [7, 8]

/** @param {string[]} lines */
const sideTag = (lines) =>
  nbt.comp({
    has_glowing_text: nbt.byte(0),
    color: nbt.string('black'),
    messages: { type: 'list', value: { type: 'string', value: lines.map((line) => JSON.stringify(nbtSafe(line))) } },
  })

/** @param {unknown} lines */
function fourLines(lines) {
  const isLine = (/** @type {unknown} */ line) => typeof line === 'string' && line.length <= LONGEST_LINE
  if (Array.isArray(lines) && lines.length <= 4 && lines.every(isLine)) return [...lines, ...BLANK].slice(0, 4)
  throw new UserError(`A side of a sign holds up to four lines of ${LONGEST_LINE} characters.`)
}

/** @param {World} world */
exports.server = (world) => {
  const { blocks, hooks } = world
  /** Where each player's editor is open. @type {WeakMap<Player, Vec3>} */
  const editing = new WeakMap()

  /** @param {Vec3} cell @returns {Sign} */
  const signAt = (cell) => blocks.data(cell, () => ({ front: BLANK, back: BLANK }))
  /** @param {Player} player @param {Vec3} cell */
  const isEditing = (player, cell) => editing.get(player)?.equals(cell) && player.reaches(cell, EDITING_SLACK)

  /** @param {Player} player @param {Vec3} location */
  function show(player, location) {
    const { front, back } = signAt(location)
    const action = blocks.get(location).name.includes('hanging') ? HANGING_SIGN_ENTITY : SIGN_ENTITY
    const nbtData = nbt.comp({ is_waxed: nbt.byte(0), front_text: sideTag(front), back_text: sideTag(back) })
    player.send('tile_entity_data', { location, action, nbtData })
  }

  /** @param {Vec3} cell @param {Partial<Sign>} sides */
  function write(cell, sides) {
    Object.assign(signAt(cell), sides)
    for (const player of world.players.values()) {
      if (player.chunks.has(chunkKey(cell.x >> 4, cell.z >> 4))) show(player, cell)
    }
  }

  /** @param {Player} player @param {Vec3} location @param {boolean} isFrontText */
  function openEditor(player, location, isFrontText) {
    if ([...world.players.values()].some((other) => other !== player && isEditing(other, location))) return
    editing.set(player, location)
    player.sendBlock(location)
    player.send('open_sign_entity', { location, isFrontText })
  }

  hooks.built.add(({ player, position, state }) => SIGN.test(state.name) && openEditor(player, position, true))
  blocks.define(SIGN, {
    use({ player, position, state }) {
      const onWall = 'facing' in state.properties
      const turns = onWall ? SIDES.indexOf(facingOf(state)) / 4 : Number(state.properties.rotation) / 16
      const { x, z } = player.position.minus(position.offset(0.5, 0, 0.5))
      const ahead = z * Math.cos(turns * 2 * Math.PI) - x * Math.sin(turns * 2 * Math.PI)
      openEditor(player, position, ahead >= (state.name.endsWith('_wall_sign') ? -7 / 16 : 0))
      return true
    },
  })

  world.onPacket('update_sign', (player, { location, isFrontText, text1, text2, text3, text4 }) => {
    const cell = positionOfKey(positionKey(location))
    /** @type {string[]} */
    const lines = [text1, text2, text3, text4]
    if (lines.some((line) => line.length > LONGEST_LINE)) return player.kick({ translate: 'disconnect.packetError' })
    if (!isEditing(player, cell) || !SIGN.test(blocks.get(cell).name)) {
      return world.report('refused', { name: player.name, reason: 'wrote on a sign that was not open' })
    }
    editing.delete(player)
    write(cell, { [isFrontText ? 'front' : 'back']: lines.map((line) => line.replace(/§[0-9a-fk-or]/gi, '')) })
  })

  hooks.chunkSent.add(({ player, x, z }) => {
    for (const [key, data] of Object.entries(blocks.saved)) {
      const cell = 'front' in data && positionOfKey(key)
      if (cell && cell.x >> 4 === x && cell.z >> 4 === z) show(player, cell)
    }
  })

  /** @param {Triple} at */
  async function signCell(at) {
    const cell = (await loadedPoint(world, at)).floored()
    const { name } = blocks.get(cell)
    if (!SIGN.test(name)) throw new UserError(`The block at ${at.join(' ')} is ${name}, not a sign.`)
    return cell
  }
  world.control('sign', async (/** @type {{at: Triple}} */ { at }) => signAt(await signCell(at)))
  world.control('write_sign', async (/** @type {{at: Triple} & Partial<Sign>} */ { at, front = [], back = [] }) => {
    write(await signCell(at), { front: fourLines(front), back: fourLines(back) })
  })
}
