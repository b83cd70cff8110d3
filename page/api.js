// The operator's verbs. The token comes in the link's fragment, which a browser sends to no server.

export class Locked extends Error {}

/** Moves the token out of the address bar, and so out of bookmarks and screenshots. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token')
  if (!token) return
  sessionStorage.setItem('token', encodeURIComponent(token))
  history.replaceState(null, '', location.pathname)
}

/** @param {string} verb @param {object} [params] @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function perform(verb, params = {}, signal = undefined) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem('token')}`, 'Crofter-Surface': 'page' }
  const [status, answer] = await fetch(`v1/${verb}`, { method: 'POST', headers, body: JSON.stringify(params), signal })
    .then(async (response) => [response.status, await response.json()])
    .catch(() => [0, { error: 'The bot does not answer. If it was restarted, `crofter dashboard` gives a new link.' }])
  if (status === 401) throw new Locked(answer.error)
  if (status !== 200) throw new Error(answer.error)
  return answer
}
