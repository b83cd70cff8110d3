// The only function that Python calls. Requests go in; replies and events that are ready come out.
const OLDEST_NODE = 22
if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) {
  throw new Error(`Node ${OLDEST_NODE} or later is needed, and this is ${process.versions.node}`)
}

// On a machine with memory to spare, V8 would let garbage grow to four times what is alive.
require('node:v8').setFlagsFromString('--heap-growing-percent=30')

require('./patches')

const { reportSkipped } = require('./connection/bad_packets')
const { handle, handlerOf, loadHandlers } = require('./runtime/operations')
const { Failure } = require('./runtime/outcome')
const { Session } = require('./runtime/session')

/** @typedef {{id?: number, op: string, args: object}} Request */

const BEFORE_CONNECT = ['ReadyCommand', 'FactsCommand', 'ConnectCommand']

/** @type {object[]} */
let outgoing = []
/** @type {Session | undefined} */
let session

/** @param {object} message */
function post(message) {
  if (outgoing.push(message) === 1) process.stdout.write('\x07\n')
}

/** @type {import('./runtime/session').Emit} */
function emit(event, fields = {}) {
  post({ ...fields, event })
}

/** @param {Request} request */
async function answer({ id, op, args }) {
  try {
    if (!session && !BEFORE_CONNECT.includes(op)) throw new Error(`${op} came before ConnectCommand`)
    const value = await handlerOf(op)(session?.bot, args, session)
    if (id) post({ id, result: { value } })
  } catch (error) {
    if (!id) crash(error)
    else if (error instanceof Failure) post({ id, result: { failure: error.outcome } })
    else post({ id, error: String(error) })
  }
}

/** After an error that nobody expected the body cannot be trusted, so Python starts a new one. @param {unknown} error */
function crash(error) {
  emit('ended', { cause: 'crashed', reason: error instanceof Error ? error.message : String(error) })
}

/** @param {string} json @returns {string} */
function exchange(json) {
  for (const request of JSON.parse(json)) void answer(request)
  const ready = outgoing
  outgoing = []
  return JSON.stringify(ready)
}

// Joining needs neither, and they would add to its time and memory.
loadHandlers(['actions', 'mining'])
handle('ReadyCommand', () => {})
handle('ConnectCommand', (_, options) => {
  session = new Session(options, emit)
  reportSkipped(session.bot, emit)
})

process.on('uncaughtException', crash)
process.stdin.on('end', () => process.exit(0))

module.exports = { exchange }
