const { collect } = require('../drops')
const { watchPickups } = require('../evidence')
const { Failure, verified } = require('../outcome')

/** @param {import('../work').Work} work @param {{ids: number[]}} request */
async function run(work, { ids }) {
  const { bot } = work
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

module.exports = { run }
