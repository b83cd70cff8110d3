// The bot's Microsoft account: what a failed request means for it, and the renewal of its chat key.

/** @typedef {import('../patches/sign_in').Failure} Failure */
/**
 * @typedef {object} ChatKey
 * @property {import('node:crypto').KeyObject} public
 * @property {import('node:crypto').KeyObject} private
 * @property {Buffer} signatureV2 Mojang's signature of the public key.
 * @property {Date} expiresOn
 * @property {Date} refreshAfter Some hours earlier.
 */

const RENEWAL_PAUSE_MS = 10 * 60_000

/** Call it before a bot with an account is made. */
function prepareSignIn() {
  require('../patches/sign_in')
}

/** @param {unknown} error @returns {error is Failure} */
const isFromService = (error) => error instanceof URIError && 'wait' in error

/** The service does not take a token that has not yet run out, as after a change of password. @param {Failure} error */
const isStale = ({ status, body, xboxRefusal }) =>
  (status === 401 && !xboxRefusal) || body?.error === 'ForbiddenOperationException'

/**
 * Why the account cannot play, if that is what the service says. A gateway's refusal has no JSON, and passes.
 * @param {Failure} error
 */
function refusalIn(error) {
  if (error.xboxRefusal) return error.xboxRefusal
  if (!error.body || isStale(error)) return undefined
  if (error.status === 404 && error.path === '/minecraft/profile') {
    return 'it does not own Minecraft: Java Edition, or has not yet chosen a player name at minecraft.net'
  }
  if (error.body.error === 'InsufficientPrivilegesException') return 'multiplayer is turned off in its Xbox settings'
  if (error.body.error === 'UserBannedException') return 'it is banned from playing online'
  return error.status === 403 ? error.message : undefined
}

/** The next sign-in makes these again from the refresh token, which stays. @param {any} client @param {unknown} error */
function forgetStaleTokens({ authflow }, error) {
  if (!isFromService(error) || !isStale(error)) return
  for (const tokens of [authflow.mca, authflow.xbl]) void tokens.cache.setCached({})
}

/**
 * The ending that an error makes, if it came from signing in or from telling Mojang of a join.
 * @param {any} client @param {Error} error
 */
function signInEnding(client, error) {
  if (!isFromService(error)) return client.socket ? undefined : { cause: 'sign_in', reason: error.message, wait: 0 }
  forgetStaleTokens(client, error)
  const refusal = refusalIn(error)
  return { cause: refusal ? 'account' : 'sign_in', reason: refusal ?? error.message, wait: error.wait }
}

/**
 * Fetches a new key whenever the last is due, as the game's client does. A failure leaves the old one in use.
 * @param {any} client @param {ChatKey} key @param {(key: ChatKey) => void} use
 */
function keepKeyFresh(client, key, use) {
  require('../patches/sign_in').forbidDeviceCodes(client.authflow)
  const dueIn = () => key.refreshAfter.getTime() - Date.now()

  async function renew() {
    let pause = RENEWAL_PAUSE_MS
    try {
      const { profileKeys } = (await client.authflow.getMinecraftJavaToken({ fetchCertificates: true })).certificates
      // A server ignores the key that it has, and kicks for one that expires sooner.
      if (profileKeys.expiresOn > key.expiresOn) {
        key = profileKeys
        use(key)
      }
    } catch (error) {
      console.error(`The chat key could not be renewed: ${error}`)
      forgetStaleTokens(client, error)
      if (isFromService(error)) pause = Math.max(pause, error.wait * 1000)
    }
    setTimeout(renew, Math.max(dueIn(), pause))
  }
  setTimeout(renew, Math.max(dueIn(), 0))
}

module.exports = { keepKeyFresh, prepareSignIn, signInEnding }
