// The game's facts, and what kind of thing an entity is by them. They are written in crofter/game/, and Python sends
// them before anything else.
const { handle } = require('./operations')

/** @typedef {Op.FactsCommand['table']} Facts */

/** @type {Facts} */
const facts = { traits: {}, materials: {}, colours: [], blows: {}, armourMaterials: [], remainders: {} }
/** @type {Map<string, RegExp>} */
const patterns = new Map()

/** @param {Facts} table */
function learnFacts(table) {
  Object.assign(facts, table)
  for (const [trait, names] of Object.entries(table.traits)) patterns.set(trait, new RegExp(`^(?:${names})$`))
}

/** Whether the block, item or entity of that name has the trait. @param {string} trait @param {string} [name] */
function is(trait, name = '') {
  const pattern = patterns.get(trait)
  if (!pattern)
    throw new Error(
      `The trait ${trait} is not among the facts that were sent (a test gets them from tests/support/facts.js)`,
    )
  return pattern.test(name)
}

/** @typedef {{name?: string}} Named */

/** @param {Named} entity */
const isMonster = ({ name = '' }) => is('monster', name)

/** What people keep behind fences. @param {Named} entity */
const isLivestock = ({ name = '' }) => is('livestock', name)

/** What a stray blow must not reach. Anything unknown counts. @param {Named} entity */
const isBystander = ({ name = '' }) => !is('monster', name) && !is('lifeless', name)

handle('FactsCommand', (_, { table }) => learnFacts(table))

module.exports = { facts, is, isBystander, isLivestock, isMonster, learnFacts }
