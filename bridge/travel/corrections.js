// A server refuses a step by putting the player back. Where that keeps happening, it knows of something in the way.

/** @typedef {import('vec3').Vec3} Vec3 */

const MOST_IN_ONE_PLACE = 12
/** Corrections this far apart have nothing to do with each other. */
const ONE_PLACE_BLOCKS = 8

class Corrections {
  /**
   * It listens until it is closed.
   * @param {import('mineflayer').Bot} bot @param {(cell: Vec3) => void} onObstacle Called before the next tick.
   */
  constructor(bot, onObstacle) {
    this.bot = bot
    this.onObstacle = onObstacle
    /** The last few places, newest last. @type {Vec3[]} */
    this.places = []
    /** Where the bot believed itself to be. */
    this.believed = bot.entity.position.clone()
    bot.on('physicsTick', this.onTick).on('forcedMove', this.onCorrection)
  }

  close() {
    this.bot.off('physicsTick', this.onTick).off('forcedMove', this.onCorrection)
  }

  onTick = () => {
    this.believed.update(this.bot.entity.position)
  }

  onCorrection = () => {
    const at = this.bot.entity.position.clone()
    this.places = [...this.places.filter((place) => place.distanceTo(at) < ONE_PLACE_BLOCKS), at]
    const tried = this.believed.minus(at)
    tried.y = 0
    if (!this.repeated || tried.norm() < 0.01 || tried.norm() > ONE_PLACE_BLOCKS) return
    this.onObstacle(at.plus(tried.normalize().scale(0.8)).offset(0, 0.5, 0).floored())
  }

  /** Once may be lag. */
  get repeated() {
    return this.places.length > 1
  }

  get tooMany() {
    return this.places.length >= MOST_IN_ONE_PLACE
  }
}

module.exports = { Corrections }
