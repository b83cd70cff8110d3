// Reports packets that could not be read, and keeps the bot from trusting slots that such a packet would have filled.
const { skipUnreadable } = require('../patches/unreadable')

const SLOT_PACKETS = ['window_items', 'set_slot', 'set_player_inventory']

/** @param {import('mineflayer').Bot} bot @param {import('../runtime/session').Emit} emit */
function reportSkipped(bot, emit) {
  const client = bot._client
  const reported = new Set()
  let inDoubt = false

  /** @param {boolean} doubt */
  function setDoubt(doubt) {
    if (doubt !== inDoubt) emit('inventory_doubt', { doubt })
    inDoubt = doubt
  }

  skipUnreadable(bot)
  client.on('unreadable', (/** @type {import('../patches/unreadable').Unreadable} */ unreadable) => {
    const { kind, problem, windowId, fault } = unreadable
    const event = fault ? 'listener_failed' : 'unreadable'
    if (!reported.has(`${event} ${kind}`)) emit(event, { packet: kind, problem: fault ?? problem })
    reported.add(`${event} ${kind}`)
    if (!SLOT_PACKETS.includes(kind)) return
    if (!windowId || windowId !== bot.currentWindow?.id) return setDoubt(true)
    // Not `bot.closeWindow`, which would copy the window's unfilled slots over the inventory.
    client.write('close_window', { windowId })
    bot.currentWindow = null
  })
  // After Mineflayer's own listener, which may yet fail to read the items.
  bot.loadPlugin(() => {
    client.on('window_items', ({ windowId }) => {
      if (windowId === 0) setDoubt(false)
    })
  })
}

module.exports = { reportSkipped }
