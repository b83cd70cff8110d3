/** @import { Player } from './player' */
const { range } = require('./inventory')
const { leftoverOf, resultOf } = require('./recipes')
const { emptySlots, same, withCount } = require('./stacks')
const { Slot } = require('./window')

/** The part of a window that crafts: the result in slot 0, then the grid. @param {Player} player @param {2 | 3} width */
function craftingGrid(player, width) {
  const cells = emptySlots(width * width)
  const result = emptySlots(1)
  let seen = [...cells]

  // The game sends the result after every change of the grid, even when it stays the same.
  function changed() {
    if (cells.every((stack, index) => same(stack, seen[index]))) return
    seen = [...cells]
    result[0] = resultOf(cells, width)
    player.window.resend.add(0)
  }

  function crafted() {
    cells.forEach((stack, index) => {
      if (!stack) return
      const leftover = leftoverOf(stack)
      cells[index] = withCount(stack, stack.count - 1)
      if (leftover && cells[index]) player.inventory.give(leftover)
      else if (leftover) cells[index] = leftover
    })
    changed()
  }

  function closed() {
    for (const stack of cells) if (stack) player.inventory.give(stack)
    cells.fill(null)
    result.fill(null)
    seen = [...cells]
  }

  const slots = [new Slot(result, 0, { crafted }), ...range(0, cells.length).map((index) => new Slot(cells, index))]
  return { slots, changed, closed }
}

module.exports = { craftingGrid }
