// What a player does with their items: clicks in windows, the held slot, dropping and swapping hands.
/** @import { World } from '../engine/world' */
const { applyClick } = require('../engine/clicks')
const { ARMOUR, OFF_HAND } = require('../engine/inventory')

const [DROP_STACK, DROP_ONE, SWAP_HANDS] = [3, 4, 6]

/** @param {World} world */
exports.server = (world) => {
  world.onPacket('window_click', (player, packet) => {
    const { window } = player
    if (packet.windowId !== window.id || !player.alive || packet.slot >= window.slots.length) return
    if (window.layout.usable?.() === false) return
    // A click from a stale state still counts, and is answered with the whole window.
    const stale = packet.stateId !== window.stateId
    applyClick(window, packet.mode, packet.slot, packet.mouseButton)
    window.sendResent()
    window.believe(packet)
    if (stale) window.sendAll()
    else window.sync()
  })

  world.onPacket('close_window', (player) => player.closeWindow({ tellClient: false }))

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
