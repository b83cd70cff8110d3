// A hoe tills, a shovel makes paths, an axe strips bark, and bone meal makes things grow.
// Differs from the game: copper is not scraped, and rooted dirt drops no roots.
/** @import { BlockState } from '../../engine/states' */
/** @import { Click, Stack } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { registry } = require('../../engine/registry')
const { stateOf } = require('../../engine/states')

/** @type {Record<string, string>} */
const TILLED = {
  grass_block: 'farmland',
  dirt: 'farmland',
  dirt_path: 'farmland',
  coarse_dirt: 'dirt',
  rooted_dirt: 'dirt',
}
const FLATTENED = ['grass_block', 'dirt', 'coarse_dirt', 'rooted_dirt', 'podzol', 'mycelium']
const GROWTH_EFFECT = 1505

/** @param {Click} click @param {Stack} tool @returns {BlockState | undefined} */
function worked({ player, position, state, face }, tool) {
  if (tool.name.endsWith('_axe') && `stripped_${state.name}` in registry.blocksByName) {
    return stateOf(`stripped_${state.name}`, state.properties)
  }
  if (face === 'down' || !player.world.blocks.beside(position, 'up').isAir) return undefined
  if (tool.name.endsWith('_hoe') && state.name in TILLED) return stateOf(TILLED[state.name])
  return tool.name.endsWith('_shovel') && FLATTENED.includes(state.name) ? stateOf('dirt_path') : undefined
}

/** @param {World} world */
exports.server = (world) => {
  const { blocks, hooks } = world

  hooks.useItemOnBlock.add((click) => {
    const { player, hand, stack, position, state } = click
    const result = stack ? worked(click, stack) : undefined
    const grower = blocks.behavioursOf(state).find(({ fertilise }) => fertilise && stack?.name === 'bone_meal')
    if (!result && !grower) return false
    if (hooks.denyBlock.ask({ player, action: 'place', position, stack })) return true
    if (result) {
      blocks.set(position, result, player.name)
      player.inventory.wear(hand)
    } else if (grower?.fertilise?.(position, state, player.name)) {
      player.inventory.consume(hand)
      world.sendNear(position, 'world_event', { effectId: GROWTH_EFFECT, location: position, data: 15, global: false })
    }
    return true
  })
}
