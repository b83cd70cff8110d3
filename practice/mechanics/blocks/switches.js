// Blocks that take a click, so that a player must sneak to build against them. They drive no redstone.
// Differs from the game: anvils, hoppers, looms and the like open no window.
/** @import { World } from '../../engine/world' */

const WITH_UNMODELLED_WINDOWS =
  /(anvil|shulker_box|(enchanting|smithing|cartography)_table)$|^(loom|grindstone|stonecutter|brewing_stand|hopper|dispenser|dropper|crafter|beacon|ender_chest|note_block|repeater|comparator|daylight_detector)$/

/** @param {World} world */
exports.server = ({ blocks }) => {
  blocks.define(WITH_UNMODELLED_WINDOWS, { use: () => true })
  blocks.define('lever', {
    use: ({ position, state, player }) =>
      blocks.set(position, state.with({ powered: !state.properties.powered }), player.name),
  })
  blocks.define(/_button$/, {
    use({ position, state, player }) {
      blocks.set(position, state.with({ powered: true }), player.name)
      blocks.schedule(position, state.name.endsWith('stone_button') ? 20 : 30)
      return true
    },
    scheduledTick: (position, state) => blocks.set(position, state.with({ powered: false }), 'nature'),
  })
}
