// Runs the files that are named, one after another. In one process Mineflayer is loaded only once.
const path = require('node:path')
const { describe } = require('node:test')

for (const file of process.argv.slice(2)) describe(path.basename(file), () => void require(file))
