// Answers requests on the standard streams, as crofter/core/child.py describes.
const readline = require('node:readline')

function serve(operations) {
  readline
    .createInterface({ input: process.stdin })
    .on('line', async (line) => {
      const { id, op, ...fields } = JSON.parse(line)
      const reply = await Promise.resolve(operations[op](fields)).then(
        (result) => ({ result }),
        (error) => ({ error: String(error) }),
      )
      console.log(JSON.stringify({ id, ...reply }))
    })
    .on('close', () => process.exit(0))
}

module.exports = { serve }
