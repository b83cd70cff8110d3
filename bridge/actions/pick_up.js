const { collect } = require('../hands/drops')
const { countsOf, slotsShort } = require('../hands/inventory')
const { droppedItem, watchPickups } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { Failure, noRoomFor, verified } = require('../runtime/outcome')

/** @param {import('../runtime/work').Work} work @param {Op.PickUpWork} request */
async function run(work, { ids, room_for }) {
  const { bot } = work
  const prized = room_for.flatMap((id) => bot.entities[id] ?? [])
  const short = slotsShort(bot, countsOf(prized.flatMap((drop) => droppedItem(drop) ?? [])))
  if (short) {
    // What it throws away lands behind it.
    await bot.lookAt(prized[0].position, true)
    throw noRoomFor('what lies there', short)
  }
  const drops = ids.flatMap((id) => bot.entities[id] ?? [])
  const pickups = watchPickups(bot, bot.entity.id)
  try {
    await work.resumable(() => collect(work, drops))
  } finally {
    pickups.stop()
  }
  const left = drops.filter((drop) => drop.isValid).length
  const gained = Object.entries(pickups.counts).map(([name, count]) => `${count} ${name}`)
  if (gained.length) return verified('picked_up', `picked up ${gained.join(', ')}`, { picked_up: pickups.counts, left })
  if (!left) throw new Failure('nothing_there', 'it was gone before I got there')
  if (!bot.inventory.emptySlotCount()) throw new Failure('inventory_full', 'I have no room to pick it up')
  throw new Failure('path_blocked', 'I found no safe way to where it lies')
}

handle('PickUpWork', run)
