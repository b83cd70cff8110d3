// The blocks that the body stands on. A client takes its own dig or placing as done until the server answers, and
// servers expect it to move so. Only the body believes that: the bot's copy of the world stays the server's word.
const { Vec3 } = require('vec3')
const { FACES } = require('../../runtime/geometry')
const { boxAt, solidsIn } = require('./collision')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {{state: import('../traits').State}} Cell */
/** @typedef {{position: Vec3, cell: Cell, sequence: number, from: Vec3, ticksLeft: number}} Prediction */

const FINISH_DIGGING = 2
const LONGEST_PREDICTION_TICKS = 40

class Surroundings {
  /** By state id. @type {Cell[]} */
  #cells = []
  /** @type {Prediction[]} */
  #predictions = []
  #cursor = new Vec3(0, 0, 0)

  /** @param {Bot} bot */
  constructor(bot) {
    this.bot = bot
    this.Block = /** @type {any} */ (require('prismarine-block'))(bot.registry)
    if (bot.registry.version['>=']('1.19')) {
      bot._client.on('acknowledge_player_digging', ({ sequenceId }) => this.#end((each) => each.sequence <= sequenceId))
    } else {
      bot.on('blockUpdate', (_before, { position }) => this.#end((each) => each.position.equals(position)))
    }
    bot.on('forcedMove', () => {
      for (const each of this.#predictions) each.from = bot.entity.position.clone()
    })
  }

  /** @param {number} x @param {number} y @param {number} z @returns {Cell} */
  at(x, y, z) {
    const cursor = this.#cursor.set(x, y, z)
    for (const { position, cell } of this.#predictions) if (position.equals(cursor)) return cell
    return this.#cellOf(this.bot.world.getBlockStateId(cursor) ?? 0)
  }

  /** @param {number} id */
  #cellOf(id) {
    this.#cells[id] ??= { state: this.Block.fromStateId(id, 0) }
    return this.#cells[id]
  }

  /** Hears of each dig and click as it leaves. @param {string} name @param {any} packet */
  predict(name, { status, location, direction, sequence, isInstant }) {
    const { entity, heldItem, registry } = this.bot
    const clicked = new Vec3(location.x, location.y, location.z)
    /** @param {Vec3} position @param {string} block */
    const expect = (position, block) => {
      const cell = this.#cellOf(registry.blocksByName[block].defaultState ?? 0)
      const from = entity.position.clone()
      this.#predictions.unshift({ position, cell, sequence, from, ticksLeft: LONGEST_PREDICTION_TICKS })
    }
    if (name === 'block_dig') {
      if (status === FINISH_DIGGING || isInstant) expect(clicked, 'air')
      return
    }
    // Of placed blocks, only one that is pillared on is met before the server has answered.
    const target = clicked.plus(FACES[direction])
    const isPillar = !entity.onGround && target.equals(entity.position.floored().offset(0, -1, 0))
    if (isPillar && heldItem && heldItem.name in registry.blocksByName) expect(target, heldItem.name)
  }

  tick() {
    if (this.#predictions.length) this.#end((each) => --each.ticksLeft < 0)
  }

  /** A body that has fallen into a block which is there after all goes back. @param {(each: Prediction) => boolean} isOver */
  #end(isOver) {
    const ended = this.#predictions.filter(isOver)
    this.#predictions = this.#predictions.filter((each) => !ended.includes(each))
    for (const { position, from } of ended) {
      const feet = this.bot.entity.position
      const inside = solidsIn(this, boxAt(feet)).some(([, , , , , , x, y, z]) => position.equals(new Vec3(x, y, z)))
      if (inside) feet.update(from)
    }
  }
}

module.exports = { Surroundings }
