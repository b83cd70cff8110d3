// The heading with its controls, the inventory, and the day's spending.
import { perform } from './api.js'
import { button, find, make, meter, show } from './parts.js'

/** @typedef {import('./shapes').Glance} Glance */

const FULL = 20
const count = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format
/** @type {[keyof import('./shapes').Spending, string, (amount: number) => string][]} */
const MEASURES = [
  ['cost', 'Cost', (amount) => amount.toFixed(2)],
  ['calls', 'Calls', String],
  ['tokens', 'Tokens', count],
]

/** @param {string | null} sentence */
export function showTrouble(sentence) {
  Object.assign(find('#trouble'), { hidden: !sentence, textContent: sentence })
}

/** @param {Glance} glance */
export function showStatus(glance) {
  const { name, connected, paused, health, food, inventory = {}, budget, model } = glance
  const [state, tone] = stateOf(glance)
  const others = Object.keys(glance.players ?? {})
  const facts = [
    glance.position?.map(Math.floor).join(' '),
    glance.position && (glance.is_day ? 'day' : 'night'),
    others.length && `with ${others.join(', ')}`,
    `on ${glance.server}`,
  ]
  const summary = facts.filter(Boolean).join(' · ')
  show(find('#who'), [name, state, summary], () => [make('h1', name, make(`span.${tone}`, state)), make('p', summary)])
  show(find('#vitals'), [health, food], () => [vital('Health', health, 'good'), vital('Food', food, 'warn')])
  show(find('#controls'), [connected, paused], () => [
    button(paused ? 'Resume' : 'Pause', () => perform(paused ? 'resume' : 'pause'), paused ? 'primary' : ''),
    connected && button('Stop', () => perform('do', { action: 'stop' })),
    button(connected ? 'Leave' : 'Join', () => perform(connected ? 'leave' : 'join')),
  ])
  showTrouble((!connected && glance.problem) || glance.model_problem)
  show(find('#inventory .scroll'), [inventory, connected], () => [carried(inventory, connected)])
  show(find('#spending .scroll'), [budget, model], () => spending(budget, model))
}

/** @param {Glance} glance */
function stateOf({ connected, connection, paused, reflex, driver, mode }) {
  if (!connected) return [connection.replaceAll('_', ' '), 'bad']
  if (reflex) return [`reflex: ${reflex}`, 'warn']
  if (paused) return ['paused', 'warn']
  if (driver === 'operator') return ['you drive', 'info']
  return [mode === 'idle' ? 'living its life' : 'online', 'good']
}

/** @param {string} label @param {number | undefined} level @param {string} tone */
function vital(label, level, tone) {
  return level !== undefined && meter(label, `${Math.ceil(level)} / ${FULL}`, level / FULL, level <= 6 ? 'bad' : tone)
}

/** @param {Record<string, number>} inventory @param {boolean} connected */
function carried(inventory, connected) {
  const items = Object.entries(inventory).sort((a, b) => b[1] - a[1])
  if (!items.length) return make('p.empty', connected ? 'It carries nothing.' : 'Not known while it is off the server.')
  return make(
    'ul',
    ...items.map(([item, n]) => make('li.row', make('span', item.replaceAll('_', ' ')), make('b', `${n}`))),
  )
}

/** @param {import('./shapes').Budget} budget @param {string | null} model */
function spending(budget, model) {
  if (!model) return [make('p.empty', 'No model is set, so it spends nothing.')]
  const meters = MEASURES.filter(([key]) => budget.limits[key] || budget[key]).map(([key, label, write]) => {
    const [used, limit] = [budget[key], budget.limits[key]]
    const tone = budget.spent ? 'bad' : limit && used > 0.8 * limit ? 'warn' : 'info'
    return meter(label, limit ? `${write(used)} of ${write(limit)}` : write(used), limit ? used / limit : 0, tone)
  })
  const payers = Object.entries(budget.payers).map(([payer, { calls, tokens }]) =>
    make(
      'li.row',
      make('span', payer),
      make('span.quiet', `${calls} call${calls === 1 ? '' : 's'} · ${count(tokens)} tokens`),
    ),
  )
  return [...meters, make('ul', ...payers, make('li.row.quiet', make('span', 'Model'), make('span', model)))]
}
