// Every outgoing packet, whoever wrote it, passes through these steps in this order. Nothing else wraps `client.write`.

const ORDER = /** @type {const} */ (['guard', 'transfer', 'tick', 'between worlds', 'sequence'])

/** @typedef {import('mineflayer').Bot['_client']} Client */
/** @typedef {(name: string, packet: any) => void} Write */
/** It passes a packet on, changed or not, by calling `next`; or holds it back, or throws. @typedef {(name: string, packet: any, next: Write) => void} Step */

/** @type {WeakMap<Client, {send: Write, steps: Map<string, Step>}>} */
const chains = new WeakMap()

/** @param {Client} client @param {(typeof ORDER)[number]} place @param {Step} step */
function intercept(client, place, step) {
  const chain = chains.get(client) ?? { send: client.write.bind(client), steps: new Map() }
  chains.set(client, chain)
  chain.steps.set(place, step)
  /** @type {(next: Write, each: Step) => Write} */
  const link = (next, each) => (name, packet) => each(name, packet, next)
  client.write = ORDER.flatMap((each) => chain.steps.get(each) ?? []).reduceRight(link, chain.send)
}

const [START_DIGGING, FINISH_DIGGING] = [0, 2]

/**
 * From 1.19 a client numbers each dig and use from one counter, which starts again in each world. Whatever number the
 * writer gave is replaced. `onBlock` hears of each numbered dig or click on a block.
 * @param {Client} client @param {Write} onBlock
 */
function numberPredictions(client, onBlock) {
  let last = 0
  /** @type {string | undefined} */
  let world
  /** @param {{worldName?: string, worldState?: {name: string}}} packet */
  const worldOf = (packet) => packet.worldState?.name ?? packet.worldName
  client.on('login', (packet) => {
    last = 0
    world = worldOf(packet)
  })
  client.on('respawn', (packet) => {
    if (worldOf(packet) !== world) last = 0
    world = worldOf(packet)
  })

  intercept(client, 'sequence', (name, packet, next) => {
    if (name !== 'block_dig' && name !== 'block_place' && name !== 'use_item') return next(name, packet)
    // Giving up a dig, dropping and letting go of an item predict nothing, and carry 0.
    const predicts = name !== 'block_dig' || packet.status === START_DIGGING || packet.status === FINISH_DIGGING
    const numbered = { ...packet, sequence: predicts ? ++last : 0 }
    next(name, numbered)
    if (predicts && name !== 'use_item') onBlock(name, numbered)
  })
}

module.exports = { intercept, numberPredictions }
