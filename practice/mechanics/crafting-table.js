const { craftingGrid } = require('../engine/crafting-grid')
const { range } = require('../engine/inventory')
const { openWindow, otherPart, stillAt } = require('../engine/windows')

const CRAFTING_MENU = 12

/** @param {import('../engine/world').World} world */
exports.server = (world) => {
  world.blocks.define('crafting_table', {
    use({ player, position }) {
      openWindow(player, {
        ...craftingGrid(player, 3),
        type: CRAFTING_MENU,
        title: { translate: 'container.crafting' },
        usable: stillAt(player, [position]),
        shiftTargets(index) {
          if (index === 0) return [range(10, 46).reverse()]
          return index < 10 ? [range(10, 46)] : [range(1, 10), otherPart(10, index)]
        },
      })
      return true
    },
  })
}
