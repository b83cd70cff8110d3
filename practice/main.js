// The practice world's process, whose control channel is its standard streams.
const readline = require('node:readline')
const { Channel } = require('./channel')

const channel = new Channel(process.stdout)

let stopping = false
async function stop() {
  if (stopping) return
  stopping = true
  try {
    await channel.close()
    process.exit(0)
  } catch (error) {
    console.error(error instanceof Error ? error.message : error)
    process.exit(1)
  }
}

process.on('uncaughtException', channel.fault)
process.on('unhandledRejection', channel.fault)
process.on('SIGTERM', stop)
// With the parent gone nobody reads this, and the world must still be saved.
process.stdout.on('error', stop)
readline.createInterface({ input: process.stdin }).on('line', channel.answer).on('close', stop)
