// Preloaded into the bridge: sends its web requests to the stand-in in accounts.py, and lets nothing else off this machine.
const dns = require('node:dns')

const realFetch = globalThis.fetch
globalThis.fetch = (url, options) => realFetch(String(url).replace('https://', process.env.ACCOUNT_SERVICE), options)

const realTimeout = AbortSignal.timeout
AbortSignal.timeout = (ms) => realTimeout(ms * (process.env.REQUEST_TIMEOUT_SHARE ?? 1))

const realLookUp = dns.lookup
dns.lookup = (host, ...rest) => {
  if (host !== '127.0.0.1') throw new Error(`A test tried to reach ${host}`)
  return realLookUp(host, ...rest)
}
