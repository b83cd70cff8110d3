// The JSON lines by which a test drives one of its small servers; see crofter/core/child.py.
const readline = require('node:readline')

function tell(message) {
  process.stdout.write(`\n${JSON.stringify(message, (_, value) => (typeof value === 'bigint' ? 0 : value))}\n`)
}

/** Reports something that came from the bot. */
const report = (name, fields) => tell({ ...fields, event: 'got', name })

function serve(operations) {
  const lines = readline.createInterface({ input: process.stdin })
  lines.on('close', () => process.exit(0))
  lines.on('line', async (line) => {
    const { id, op, ...fields } = JSON.parse(line)
    try {
      tell({ id, result: await operations[op](fields) })
    } catch (error) {
      tell({ id, error: error.stack })
    }
  })
}

module.exports = { report, serve }
