// A right click on a block, which places, uses or opens.
const { FACES } = require('../runtime/geometry')
const { withPermit } = require('../runtime/permits')

/** @typedef {import('./reach').Side} Side */

/** @param {import('../runtime/work').Work} work @param {Side} side @param {() => void} [onSending] @param {import('../runtime/permits').Purpose} [purpose] */
async function clickOn(work, side, onSending, purpose) {
  const { bot } = work
  function send() {
    onSending?.()
    sendClick(bot, side, FACES[side.face].scaled(0.5).offset(0.5, 0.5, 0.5))
  }
  await withPermit(work, 'place', side.position, send, purpose)
  bot.swingArm('right')
}

/** The bare packet; `cursor` is within the block. @param {import('mineflayer').Bot} bot @param {Side} side @param {import('vec3').Vec3} cursor */
function sendClick(bot, { position, face }, cursor) {
  bot._client.write('block_place', {
    hand: 0,
    location: position,
    direction: face,
    cursorX: cursor.x,
    cursorY: cursor.y,
    cursorZ: cursor.z,
    insideBlock: false,
    worldBorderHit: false,
  })
}

module.exports = { clickOn, sendClick }
