// Require this in a program that loads bridge code by itself. It gives the bridge the facts that Python would send.
const { execFileSync } = require('node:child_process')
const path = require('node:path')
const { learnFacts } = require('../../bridge/runtime/facts')

const checkout = path.join(__dirname, '../..')
const python = path.join(checkout, '.venv', process.platform === 'win32' ? 'Scripts' : 'bin', 'python')

learnFacts(JSON.parse(execFileSync(python, ['-m', 'crofter.game.bridge_facts'], { cwd: checkout })))
