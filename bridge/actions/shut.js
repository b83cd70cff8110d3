const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')
const { inReach, isClearOf, isOpen, swing } = require('../travel/doors')
const { walk } = require('../travel/walk')

/** @param {import('../runtime/work').Work} work @param {Op.ShutWork} request */
async function run(work, { position }) {
  const { bot } = work
  const door = new Vec3(...position)
  if (isOpen(bot, door) && !(inReach(bot, door) && isClearOf(bot, door))) {
    const goal = new goals.GoalNear(...position, 2)
    goal.isEnd = ({ x, y, z }) => door.distanceTo(new Vec3(x, y, z)) <= 2 && (x !== door.x || z !== door.z)
    await walk(work, goal, { centred: true })
  }
  if (isOpen(bot, door) && !(await swing(work, door))) {
    throw new Failure('rejected_by_server', `the server did not let me shut the door at ${spoken(door)}`)
  }
  return verified('shut', `have the door at ${spoken(door)} shut`, { position })
}

handle('ShutWork', run)
