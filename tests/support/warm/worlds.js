// Hosts a new practice world for each connection to a socket, so that Node loads and compiles their code only once.
const net = require('node:net')
const readline = require('node:readline')
const { Channel } = require('../../../practice/channel')

const channels = new Set()

function serve(socket) {
  const channel = new Channel(socket)
  channels.add(channel)
  const close = async () => {
    if (!channels.delete(channel)) return
    await channel.close().catch(channel.fault)
    socket.end()
  }
  socket.on('error', close)
  readline.createInterface({ input: socket }).on('line', channel.answer).on('close', close).on('error', close)
}

// Nothing tells whose it is, so every open world reports it.
function fault(error) {
  for (const channel of channels) channel.fault(error)
}

process.on('uncaughtException', fault)
process.on('unhandledRejection', fault)
process.stdin.on('end', () => process.exit(0)).resume()
net.createServer({ allowHalfOpen: true }, serve).listen(process.argv[2], () => console.log('ready'))
