// What waits for the operator: escalations, and skills to review with their diffs.
import { perform } from './api.js'
import { button, find, make, showEach, timeOf } from './parts.js'

/** @type {Record<string, string>} */
const DIFF_TONES = { '+': 'good', '-': 'bad', '@': 'quiet' }
const SETTLE_MS = 700

/** @param {import('./shapes').Glance} glance */
export function showWaiting({ name, server, now, escalations, candidates }) {
  /** @type {[string, () => HTMLElement][]} */
  const cards = []
  for (const each of escalations) cards.push([`${server} ${each.id}`, () => escalation(each, now)])
  for (const each of candidates) cards.push([JSON.stringify(each), () => candidate(each)])
  for (const badge of document.querySelectorAll('.count')) badge.textContent = String(cards.length || '')
  document.title = cards.length ? `(${cards.length}) ${name}` : name
  const nothing = () => make('p.empty', 'Nothing waits. Doubtful requests and new skills come here.')
  const list = find('#waiting .scroll')
  const before = [...list.children]
  showEach(list, cards.length ? cards : [['nothing', nothing]])
  // The second tap of a double tap must not land on a card that has just moved under the finger.
  if (before.some((card, place) => list.children[place] !== card)) {
    list.classList.add('settling')
    setTimeout(() => list.classList.remove('settling'), SETTLE_MS)
  }
}

/** @param {import('./shapes').Escalation} escalation @param {string} now */
function escalation({ id, ts, requester, verified, request, classification, would_have, for_area, on_approval }, now) {
  /** @param {string} decision */
  const decide = (decision) => async () => {
    const result = await perform('decide', { id, decision })
    return result.status ? result : `Escalation ${id} ${decision}. ${result.note ?? ''}`.trim()
  }
  const when = ts.slice(0, 10) === now.slice(0, 10) ? timeOf(ts) : make('time', ts.slice(0, 10))
  const kind = make(`span.tag.${classification === 'destructive' ? 'bad' : 'warn'}`, classification.replace('_', ' '))
  return make(
    'article.escalation',
    make(
      'div.row',
      make('h3', make('span.quiet', `${id} · `), requester, !verified && make('span.warn', ' (unverified)'), when),
      kind,
    ),
    make('blockquote', request),
    make('p', make('span.quiet', 'Would have: '), would_have),
    make('p.quiet', on_approval),
    make(
      'div.buttons',
      button('Approve', decide('approved'), 'primary'),
      button('Deny', decide('denied'), 'bad'),
      !for_area && button('Make it a skill', () => perform('sanction', { id })),
    ),
  )
}

/** @param {import('./shapes').Candidate} candidate */
function candidate({ name, revision, description, evidence, problem }) {
  const changes = make('pre.diff')
  const about = make('div', make('p', description), make(problem ? 'p.bad' : 'p.quiet', problem ?? evidence))
  perform('skill_diff', { name }).then(
    (/** @type {{diff: string, url: string | null, warnings: string[]}} */ { diff, url, warnings }) => {
      changes.append(...diffLines(diff))
      about.append(...warnings.map((warning) => make('p.warn', warning)))
      const link = { href: url, target: '_blank', rel: 'noreferrer' }
      if (/^https?:\/\//.test(url ?? '')) about.append(make('p', Object.assign(make('a.info', 'Pull request'), link)))
    },
    (error) => changes.append(make('span.bad', error.message)),
  )
  /** @param {string} verb @param {string} done */
  const review = (verb, done) => () =>
    perform(verb, { name, digest: revision }).then(() => `The skill ${name} is ${done}.`)
  return make(
    'article.candidate',
    make('div.row', make('h3', name), make('span.tag.info', 'skill')),
    about,
    Object.assign(make('details', make('summary.quiet', 'Changes'), changes), { open: true }),
    make(
      'div.buttons',
      button('Approve', review('approve_skill', 'approved'), 'primary'),
      button('Reject', review('reject_skill', 'rejected'), 'bad'),
    ),
  )
}

/** A file's two heading lines become its name. Every other line is shown, whatever it begins with. @param {string} diff */
function diffLines(diff) {
  const lines = diff.trimEnd().split('\n')
  /** @param {number} at */
  const startsFile = (at) => /^--- a\/.*\n\+\+\+ b\/.*\n@@ /.test(lines.slice(at, at + 3).join('\n'))
  return lines.flatMap((line, at) => {
    if (startsFile(at)) return make('span.file', line.split('/').at(-1))
    return at > 0 && startsFile(at - 1) ? [] : make(`span.${DIFF_TONES[line[0]] ?? ''}`, line)
  })
}
