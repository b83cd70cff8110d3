// A client acts with its hands at the start of a tick, before it moves, and does one thing in a tick. What the bridge
// and its libraries write at any moment waits here for that.
const { intercept } = require('./outgoing')

const DEEDS = new Set(['block_dig', 'block_place', 'use_item', 'use_entity', 'attack'])
/** The statuses of `block_dig` that give up a dig, and lower a shield or a meal. */
const LETTING_GO = [1, 5]
const IN_THE_TICK = new Set([...DEEDS, 'arm_animation', 'held_item_slot', 'entity_action'])
/** A screen takes the keyboard, so these leave only when no key is down. */
const IN_A_SCREEN = new Set(['window_click', 'close_window'])
/** These must not overtake: the request for statistics is how the bridge learns that all before it has been read. */
const IN_ORDER = new Set([...IN_THE_TICK, ...IN_A_SCREEN, 'client_command', 'update_sign', 'transaction'])

class HandQueue {
  /** @type {{name: string, packet: any, send: () => void}[]} */
  #waiting = []
  /** While the tick itself writes. */
  isOpen = false

  /** @param {import('mineflayer').Bot['_client']} client @param {() => boolean} isStill As the server last heard. */
  constructor(client, isStill) {
    this.isStill = isStill
    intercept(client, 'tick', (name, packet, next) => {
      const mustWait = this.#waiting.length || IN_THE_TICK.has(name) || (IN_A_SCREEN.has(name) && !isStill())
      if (this.isOpen || !IN_ORDER.has(name) || !mustWait) next(name, packet)
      else this.#waiting.push({ name, packet, send: () => next(name, packet) })
    })
    client.on('login', () => {
      this.#waiting = []
    })
  }

  get isEmpty() {
    return !this.#waiting.length
  }

  /** What was judged for one body and place must not be done by the next. */
  dropDeeds() {
    this.#waiting = this.#waiting.filter(({ name }) => !DEEDS.has(name) && name !== 'window_click')
  }

  /** Work that has been stopped does nothing more. Its clicks still go, since the window's copy has taken them. */
  withdrawDeeds() {
    const letsGo = (/** @type {string} */ name, /** @type {any} */ packet) =>
      name === 'block_dig' && LETTING_GO.includes(packet.status)
    this.#waiting = this.#waiting.filter(({ name, packet }) => !DEEDS.has(name) || letsGo(name, packet))
  }

  /** Sends what fits in this tick, and says whether a screen needs the keys let go. */
  flush() {
    let acted = false
    while (this.#waiting.length) {
      const { name, send } = this.#waiting[0]
      if (IN_A_SCREEN.has(name) && !this.isStill()) return true
      if (acted && (DEEDS.has(name) || name === 'held_item_slot')) break
      acted ||= DEEDS.has(name)
      this.#waiting.shift()
      send()
    }
    return false
  }
}

module.exports = { HandQueue }
