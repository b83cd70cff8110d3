// Stock flying-squid at any version, with a flat world and nothing of the practice world's.
const { createMCServer } = require('flying-squid')
const defaults = require('flying-squid/config/default-settings.json')
const { report, serve } = require('./serve')

let server

const operations = {
  start({ version }) {
    server = createMCServer({
      ...defaults,
      version,
      host: '127.0.0.1',
      port: 0,
      'online-mode': false,
      logging: false,
      noConsoleOutput: true,
      gameMode: 0,
      worldFolder: undefined,
      generation: { name: 'superflat', options: {} },
      kickTimeout: 120_000,
      'view-distance': 3,
    })
    server.on('newPlayer', (player) => player.on('chat', ({ message }) => report('chat', { message })))
    return new Promise((resolve) => server.once('ready', () => resolve(server._server.socketServer.address().port)))
  },
  say: ({ text }) => void server.broadcast(text),
  position: () => server.players[0].position.toArray(),
}

serve(operations)
