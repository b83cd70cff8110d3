// The practice world's process. Requests come as JSON lines on standard input; the first is `start`.
const readline = require('node:readline')
const { UserError } = require('./engine/errors')
const { host } = require('./engine/host')

/** @type {Promise<import('./engine/world').World> | undefined} */
let starting

/** @param {object} message */
function send(message) {
  process.stdout.write(`${JSON.stringify(message)}\n`)
}

/** A bug of ours. The world goes on, and whoever started it is told. @param {unknown} error */
function fault(error) {
  send({ event: 'fault', text: error instanceof Error ? error.stack : String(error) })
}

/** @param {{op: string, options: import('./engine/types').Options}} request */
async function perform(request) {
  if (request.op === 'start' && !starting) {
    starting = host(request.options, send, fault)
    const { port, spawn } = await starting
    return { port, spawn }
  }
  if (!starting) throw new UserError('The first request must be "start".')
  return (await starting).perform(request.op, request)
}

/** @param {string} line */
async function answer(line) {
  let id
  try {
    const request = JSON.parse(line)
    id = request.id
    send({ id, result: (await perform(request)) ?? null })
  } catch (caught) {
    const error = /** @type {Error & {userFacing?: boolean}} */ (caught)
    if (!error.userFacing) fault(error)
    send({ id, error: error.message })
  }
}

let stopping = false
async function stop() {
  if (stopping) return
  stopping = true
  try {
    const world = await starting?.catch(() => undefined)
    await world?.close()
    process.exit(0)
  } catch (error) {
    console.error(error instanceof Error ? error.message : error)
    process.exit(1)
  }
}

process.on('uncaughtException', fault)
process.on('unhandledRejection', fault)
process.on('SIGTERM', stop)
// With the parent gone nobody reads this, and the world must still be saved.
process.stdout.on('error', stop)
readline.createInterface({ input: process.stdin }).on('line', answer).on('close', stop)
