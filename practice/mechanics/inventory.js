// What a player does with their items: clicks in windows, the held slot, dropping and swapping hands.
// As in 1.21.4, the drop key gets no slot update in reply.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */
const { applyClick } = require('../engine/clicks')
const { whyImpossible } = require('../engine/impossible-clicks')
const { ARMOUR, OFF_HAND } = require('../engine/inventory')
const { same } = require('../engine/stacks')

const [DROP_STACK, DROP_ONE, SWAP_HANDS] = [3, 4, 6]

/** @param {World} world */
exports.server = (world) => {
  /** Those who have clicked in their own inventory, and not closed it since. @type {WeakSet<Player>} */
  const rummaging = new WeakSet()
  /** @param {Player} player @param {string | undefined} reason */
  const report = (player, reason) => reason && world.report('impossible', { name: player.name, reason })

  world.onPacket('window_click', (player, packet) => {
    const { window } = player
    if (packet.windowId !== window.id || !player.alive) return
    report(player, whyImpossible(window, packet))
    if (packet.slot >= window.slots.length || window.layout.usable?.() === false) return
    if (window === player.ownWindow) rummaging.add(player)
    // A click from a stale state still counts, and is answered with the whole window.
    const stale = packet.stateId !== window.stateId
    const knewAll = !stale && window.isInStep
    const before = window.slots.map(({ stack }) => stack)
    applyClick(window, packet.mode, packet.slot, packet.mouseButton)
    const hidesChange = !packet.changedSlots.length && window.slots.some(({ stack }, at) => !same(stack, before[at]))
    if (knewAll && hidesChange) report(player, 'predicted nothing of a click that moved something')
    window.sendResent()
    window.believe(packet)
    if (stale) window.sendAll()
    else window.sync()
  })

  world.onPacket('close_window', (player) => {
    rummaging.delete(player)
    player.closeWindow({ tellClient: false })
  })
  world.hooks.respawned.add((player) => rummaging.delete(player))
  for (const name of ['block_dig', 'block_place', 'use_item', 'use_entity']) {
    world.onPacket(name, (player) => {
      if (rummaging.delete(player)) report(player, `sent ${name} with its inventory open`)
    })
  }

  world.onPacket('held_item_slot', (player, { slotId }) => {
    if (slotId < 0 || slotId > 8 || slotId === player.inventory.selected) return
    world.hooks.releaseItem.emit(player)
    player.inventory.selected = slotId
  })

  world.onPacket('block_dig', (player, { status }) => {
    const { inventory } = player
    const held = inventory.held()
    if (!player.alive) return
    if (status === SWAP_HANDS) {
      world.hooks.releaseItem.emit(player)
      inventory.slots[inventory.slotOf('main')] = inventory.held('off')
      inventory.slots[OFF_HAND] = held
    } else if (held && (status === DROP_STACK || status === DROP_ONE)) {
      const count = status === DROP_ONE ? 1 : held.count
      inventory.consume('main', count)
      player.window.assumeKnown(inventory.slots, inventory.slotOf('main'))
      player.toss({ ...held, count })
    }
  })

  world.hooks.flush.add(() => {
    for (const player of world.players.values()) {
      const { inventory } = player
      if (player.window.layout.usable?.() === false) player.closeWindow()
      player.window.sync()
      const worn = [ARMOUR.feet, ARMOUR.legs, ARMOUR.chest, ARMOUR.head].map((slot) => inventory.slots[slot])
      player.equipment = [inventory.held('main'), inventory.held('off'), ...worn]
    }
  })
}
