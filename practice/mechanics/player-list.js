// The list of who is online, with the notices of joining and leaving.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */

/** @param {Player[]} players */
function listing(players) {
  return {
    action: { add_player: true, update_game_mode: true, update_listed: true, update_latency: true },
    data: players.map(({ uuid, name }) => ({
      uuid,
      player: { name, properties: [] },
      gamemode: 0,
      listed: 1,
      latency: 0,
    })),
  }
}

/** @param {World} world */
exports.server = (world) => {
  world.hooks.left.add((player) => {
    world.announce({ translate: 'multiplayer.player.left', with: [player.name], color: 'yellow' })
    world.sendAll('player_remove', { players: [player.uuid] })
    world.report('left', { name: player.name })
  })
}

/** @param {Player} player @param {World} world */
exports.player = (player, world) => {
  player.send('player_info', listing([...world.players.values()]))
  for (const other of world.players.values()) {
    if (other === player) continue
    other.tell({ translate: 'multiplayer.player.joined', with: [player.name], color: 'yellow' })
    other.send('player_info', listing([player]))
  }
  world.report('joined', { name: player.name })
}
