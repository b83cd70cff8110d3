// The only function that Python calls. Requests go in; replies and events that are ready come out.
const OLDEST_NODE = 22
if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) {
  throw new Error(`Node ${OLDEST_NODE} or later is needed, and this is ${process.versions.node}`)
}

// On a machine with memory to spare, V8 would let garbage grow to four times what is alive.
require('node:v8').setFlagsFromString('--heap-growing-percent=30')

require('./patches')

const { submitDialog } = require('./connection/dialogs')
const { learnFacts } = require('./runtime/facts')
const { Failure } = require('./runtime/outcome')
const { reserve } = require('./hands/inventory')
const { queries } = require('./runtime/queries')
const { Session } = require('./runtime/session')
const { reportSkipped } = require('./connection/bad_packets')

/** @typedef {{id?: number, op: string} & Record<string, any>} Request */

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
function handle(request) {
  if (request.op === 'ready') return undefined
  if (request.op === 'facts') return learnFacts(request.table)
  if (request.op === 'connect') {
    session = new Session(/** @type {any} */ (request), emit)
    reportSkipped(session.bot, emit)
    return undefined
  }
  if (!session) throw new Error(`${request.op} came before connect`)
  switch (request.op) {
    case 'heartbeat':
      return session.heartbeat()
    case 'chat':
      return session.chat(request.line)
    case 'count_listeners':
      return session.countListeners()
    case 'submit_dialog':
      return submitDialog(session.bot, request.click, request.values)
    case 'start':
      return session.worker.start(request.work, request.name, request.args, request.limits)
    case 'keep_out':
      return session.worker.keepOutOf(request.closed)
    case 'reserve':
      return reserve(session.bot, request.counts)
    case 'cancel':
      return session.worker.cancel(request.work)
    case 'wake':
      return session.reflexes.wake()
    case 'pause':
      return session.worker.setPaused(request.paused, request.by)
    default:
      return queries[request.op](session.bot, request, session.worker)
  }
}

/** @param {Request} request */
async function answer(request) {
  const { id } = request
  try {
    const value = await handle(request)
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

process.on('uncaughtException', crash)
process.stdin.on('end', () => process.exit(0))

module.exports = { exchange }
