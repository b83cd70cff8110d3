// The diary, a day at a time. Of its Markdown, only headings and lists are drawn; the rest stays text.
import { perform } from './api.js'
import { attempt, find, make, show } from './parts.js'

// Today's account is counted from the whole of today's journal.
const FRESH_MS = 20_000
const DAY_MS = 86_400_000

let [today, daysBack, readAt] = ['', 0, -Infinity]

/** @param {import('./shapes').Glance} glance @param {AbortSignal} signal */
export async function showDiary({ now }, signal) {
  today = now.slice(0, 10)
  if (find('#diary').offsetParent && performance.now() - readAt > FRESH_MS) await read(signal)
}

/** @param {AbortSignal} [signal] */
async function read(signal) {
  readAt = performance.now()
  const asked = daysBack
  const date = new Date(Date.parse(today) - asked * DAY_MS).toISOString().slice(0, 10)
  /** @type {{text: string}} */
  const { text } = await perform('diary', { date }, signal)
  if (asked !== daysBack) return
  find('#diary h2 time').textContent = date
  const lines = text.split('\n').filter((line) => line.trim() && !/^(# |!\[)/.test(line))
  show(find('#diary .scroll'), text, () =>
    text ? lines.map(entry) : [make('p.empty', 'Nothing was written that day.')],
  )
}

/** @param {string} line */
function entry(line) {
  const [, mark = '', time, rest] = /^(#+ | *- )?(?:(\d\d:\d\d) )?(.*)/s.exec(line) ?? []
  const words = rest.replace(/\\([!-/:-@[-`{-~])|\*\*/g, '$1')
  if (mark.startsWith('#')) return make('h3', words)
  return make(mark.startsWith(' ') ? 'p.inner' : 'p', time && make('time', time), make('span', words))
}

for (const [id, step] of Object.entries({ '#earlier': 1, '#later': -1 })) {
  find(id).addEventListener('click', () => {
    daysBack = Math.max(0, daysBack + step)
    void attempt(find(id), read)
  })
}
