// A right click on a block, which places, uses or opens.
const { nextSequence } = require('./hands')
const { withPermit } = require('./permits')
const { FACES } = require('./reach')

const TOP = 1

/** @param {import('./worker').Work} work @param {import('./reach').Side} side @param {() => void} [onSending] @param {import('./permits').Errand} [errand] */
async function clickOn(work, { position, face }, onSending, errand) {
  const { bot } = work
  const cursor = FACES[face].scaled(0.5).offset(0.5, 0.5, 0.5)
  await withPermit(
    work,
    'place',
    position,
    () => {
      onSending?.()
      bot._client.write('block_place', {
        hand: 0,
        location: position,
        direction: face,
        cursorX: cursor.x,
        cursorY: cursor.y,
        cursorZ: cursor.z,
        insideBlock: false,
        worldBorderHit: false,
        sequence: nextSequence(bot),
      })
    },
    errand,
  )
  bot.swingArm('right')
}

module.exports = { TOP, clickOn }
