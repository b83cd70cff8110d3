// Questions that are answered without moving, so they need no ownership of the body.
const { Vec3 } = require('vec3')
const { level, namesAt } = require('../connection/level')
const { listDrops } = require('../hands/drops')
const { inventoryCounts, specialCounts } = require('../hands/inventory')
const { exposedSides } = require('../hands/reach')
const { kit } = require('../hands/tools')
const { whereabouts } = require('../mining/confinement')
const { sightings } = require('../mining/surface_blocks')
const { listAnimals } = require('../senses/animals')
const { findBlocks, hiddenAmong } = require('../senses/block_search')
const { face } = require('../senses/chat')
const { showGround } = require('../senses/chunks')
const { chart, chartAround } = require('../senses/map')
const { night } = require('../senses/night')
const { signs, surroundings } = require('../senses/surroundings')
const { survey } = require('../senses/survey')
const { findAny, lieOfLand } = require('../senses/terrain')
const { scenery, view } = require('../senses/view')
const { lastDeath, recallDeath, remains } = require('../survival/deaths')
const { answerDigging, blockToDig } = require('../survival/dig_requests')
const { almanac, catalogue } = require('./game_data')
const { rounded } = require('./outcome')
const { grantPermit } = require('./permits')

/** @type {Record<string, (bot: import('mineflayer').Bot, request: any, worker: import('./worker').Worker) => unknown>} */
const queries = {
  observe(bot, _, { current, reflex }) {
    const others = Object.values(bot.players).filter((player) => player.username !== bot.username)
    return {
      position: rounded(bot.entity.position),
      dimension: bot.game.dimension,
      health: bot.health ?? 20,
      food: bot.food ?? 20,
      is_day: bot.time.isDay ?? true,
      time_of_day: bot.time.timeOfDay ?? 0,
      inventory: inventoryCounts(bot),
      special: specialCounts(bot),
      spawn: bot.spawnPoint.toArray(),
      reflex,
      work_seconds: Math.round((current?.work.elapsed ?? 0) / 1000),
      work_blocks_left: Math.round(current?.work.remaining ?? 0),
      players: Object.fromEntries(
        others.map(({ username, entity }) => [username, entity ? rounded(entity.position) : null]),
      ),
    }
  },

  names_unless_known(bot, { kind, name }) {
    const known = kind === 'item' ? bot.registry.itemsByName : bot.registry.blocksByName
    return Object.hasOwn(known, name) ? null : Object.keys(known)
  },

  version: (bot) => bot.version,
  almanac,
  catalogue,
  heights(bot) {
    const { minY = 0, height = 256 } = /** @type {{minY?: number, height?: number}} */ (bot.game)
    return [minY, minY + height - 1]
  },
  chart,
  chart_around: chartAround,
  level,
  names_at: namesAt,
  view,
  scenery,
  drops: listDrops,
  stuck_in: blockToDig,
  dig_out_ended: answerDigging,
  remains,
  last_death: lastDeath,
  recall_death: recallDeath,
  animals: listAnimals,
  surroundings,
  signs,
  night,
  face,
  find_blocks: findBlocks,
  find_any: findAny,
  lie_of_land: lieOfLand,
  hidden: hiddenAmong,
  check_exposed: (bot, { at: [x, y, z] }) => void exposedSides(bot, new Vec3(x, y, z)),
  sightings,
  kit,
  whereabouts,
  survey,
  show_ground: showGround,
  permit: grantPermit,
}

module.exports = { queries }
