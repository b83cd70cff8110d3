// The running commentary, and the line for talking or commanding.
import { perform } from './api.js'
import { attempt, find, make, timeOf } from './parts.js'

const MOST_LINES = 300
const LETTER_PIXELS = 7.3

const list = find('#chat ol')
const input = /** @type {HTMLInputElement} */ (find('#chat input'))
const destination = /** @type {HTMLSelectElement} */ (find('#chat select'))
let last = 0
let following = true

export function lastLine() {
  return last
}

/** @param {import('./shapes').Glance} glance */
export function showChat({ lines }) {
  for (const { n, ts, speaker, remark, text, tone } of lines) {
    const speech = make('p', make(`b.${tone}`, speaker), remark && make('i', remark), text)
    list.append(make('li', timeOf(ts), speaker ? speech : make(`p.${tone}`, text)))
    last = n
  }
  while (list.children.length > MOST_LINES) list.children[0].remove()
  if (following) list.scrollTop = list.scrollHeight
}

list.addEventListener('scroll', () => {
  following = list.scrollHeight - list.scrollTop - list.clientHeight < 40
})

/** @param {string} text */
async function send(text) {
  if (text.startsWith('/')) {
    const width = Math.max(40, Math.floor((list.clientWidth - 72) / LETTER_PIXELS))
    const answer = await perform('command', { line: text.slice(1), width })
    list.append(make('li', make('time', '›'), make(answer.ok ? 'pre' : 'pre.bad', `${text}\n${answer.text}`)))
  } else if (destination.value === 'ask') await perform('ask', { text })
  else {
    const said = await perform('do', { action: 'say', args: { text } })
    if (said.status !== 'verified') throw new Error(`It was not said: ${said.detail}.`)
  }
}

find('#chat form').addEventListener('submit', (event) => {
  event.preventDefault()
  const text = input.value.trim()
  if (!text) return
  input.value = ''
  following = true
  // The field is never held, so that /stop can be sent while /do waits.
  void attempt(make('span'), () =>
    send(text).catch((error) => {
      input.value ||= text
      throw error
    }),
  )
})
