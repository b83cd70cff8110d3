// One world's control channel. Requests come as JSON lines; the first is `start`.
const { UserError } = require('./engine/errors')
const { host } = require('./engine/host')

class Channel {
  /** @type {ReturnType<typeof host> | undefined} */
  #starting
  #output

  /** @param {NodeJS.WritableStream} output */
  constructor(output) {
    this.#output = output
  }

  /** @param {object} message */
  #send = (message) => {
    this.#output.write(`${JSON.stringify(message)}\n`)
  }

  /** A bug of ours. The world goes on, and whoever started it is told. @param {unknown} error */
  fault = (error) => {
    this.#send({ event: 'fault', text: error instanceof Error ? error.stack : String(error) })
  }

  /** @param {string} line */
  answer = async (line) => {
    let id
    try {
      const request = JSON.parse(line)
      id = request.id
      this.#send({ id, result: (await this.#perform(request)) ?? null })
    } catch (caught) {
      const error = /** @type {Error & {userFacing?: boolean}} */ (caught)
      if (!error.userFacing) this.fault(error)
      this.#send({ id, error: error.message })
    }
  }

  /** @param {{op: string, options: import('./engine/types').Options}} request */
  async #perform(request) {
    if (request.op === 'start' && !this.#starting) {
      this.#starting = host(request.options, this.#send, this.fault)
      const { port, spawn } = (await this.#starting).world
      return { port, spawn }
    }
    if (!this.#starting) throw new UserError('The first request must be "start".')
    return (await this.#starting).world.perform(request.op, request)
  }

  /** Saves the world and lets go of its port. */
  async close() {
    const hosted = await this.#starting?.catch(() => undefined)
    await hosted?.world.close().finally(hosted.hangUp)
  }
}

module.exports = { Channel }
