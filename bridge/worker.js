// Runs one piece of long work at a time. Each file in actions/ is one kind, and exports `run`.
const { Vec3 } = require('vec3')
const { Failure } = require('./outcome')

/** @typedef {{job: string, start: [number, number, number], maxTravel: number, keepOut: import('./survey').Box[]}} Limits */

/** What an action works with. Every wait goes through it, so that cancelling is prompt. */
class Work {
  /** @param {import('mineflayer').Bot} bot @param {Limits} limits @param {import('./session').Emit} emit */
  constructor(bot, limits, emit) {
    this.bot = bot
    this.emit = emit
    this.job = limits.job
    this.start = new Vec3(...limits.start)
    this.maxTravel = limits.maxTravel
    /** Replaced when an area is closed or opened while the work runs. */
    this.keepOut = limits.keepOut
    this.controller = new AbortController()
  }

  /** @template T @param {Promise<T>} promise @returns {Promise<T>} */
  wait(promise) {
    const { signal } = this.controller
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason)
      if (signal.aborted) abort()
      signal.addEventListener('abort', abort)
      promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
    })
  }

  /** @param {number} ms @returns {Promise<void>} */
  sleep(ms) {
    return this.wait(new Promise((resolve) => setTimeout(resolve, ms)))
  }

  /** Asks each tick, and says whether it came true in time. @param {() => unknown} condition @param {number} ms */
  async until(condition, ms) {
    // Counted in ticks, so that a stalled process does not use up the time that it had for reading packets.
    for (let waited = 0; !condition(); waited += 50) {
      if (waited >= ms) return false
      await this.sleep(50)
    }
    return true
  }

  /** @param {import('vec3').Vec3} position */
  withinBound(position) {
    return position.distanceTo(this.start) <= this.maxTravel
  }
}

class Worker {
  /** @param {import('mineflayer').Bot} bot @param {import('./session').Emit} emit */
  constructor(bot, emit) {
    this.bot = bot
    this.emit = emit
    /** @type {{id: number, work: Work} | undefined} */
    this.current = undefined
    bot.on('death', () => this.interrupt('died', 'I died'))
    bot.on('respawn', () => this.interrupt('world_changed', 'the server moved me to another world'))
  }

  /** @param {number} id @param {string} name @param {object} args @param {Limits} limits */
  start(id, name, args, limits) {
    if (this.current) throw new Failure('busy', 'my body has not settled yet')
    const { run } = require(`./actions/${name}`)
    const work = new Work(this.bot, limits, this.emit)
    this.current = { id, work }
    run(work, args)
      .catch(outcomeOf)
      .then((/** @type {import('./outcome').Outcome} */ outcome) => {
        this.bot.clearControlStates()
        this.current = undefined
        this.emit('finished', { work: id, ...outcome })
      })
  }

  /** @param {Limits['keepOut']} boxes */
  keepOutOf(boxes) {
    if (this.current) this.current.work.keepOut = boxes
  }

  /** @param {number} id */
  cancel(id) {
    if (this.current?.id === id) this.current.work.controller.abort(new Failure('stopped', 'stopped', 'cancelled'))
  }

  /** @param {string} reason @param {string} detail */
  interrupt(reason, detail) {
    this.current?.work.controller.abort(new Failure(reason, detail))
  }
}

/** @param {unknown} error @returns {import('./outcome').Outcome} */
function outcomeOf(error) {
  return (error instanceof Failure ? error : new Failure('bridge_error', String(error), 'unknown')).outcome
}

module.exports = { Worker, Work }
