// The sign-in libraries hide what went wrong: prismarine-auth takes any failed refresh for a sign-out, swallows a failed
// profile or chat key, and repeats a refused request at once; yggdrasil takes a refusal with no body for a success.
// node-minecraft-protocol's issue 1295 and Mineflayer's 3752 report the profile; no report of the rest was found.
// Retired by libraries that pass each failure on, with its status and body.
// Loading this applies it. It is slow to load, so only a bot with an account does.
const { Authflow } = require('prismarine-auth')
const LiveTokens = /** @type {any} */ (require)('prismarine-auth/src/TokenManagers/LiveTokenManager')
const { xboxLiveErrors } = /** @type {any} */ (require)('prismarine-auth/src/common/Constants')
const yggdrasil = /** @type {any} */ (require)('yggdrasil/src/utils')

const REQUEST_MS = 20_000

/** It is a URIError because that is the one kind which prismarine-auth does not retry. */
class ServiceError extends URIError {
  /** @param {string} url @param {string} what @param {Response} [response] @param {any} [body] Its JSON, if it has any. */
  constructor(url, what, response, body) {
    const { host, pathname } = new URL(url)
    super(`${host}${pathname} ${what}`)
    this.path = pathname
    this.status = response?.status
    this.body = body
    /** Xbox's own reason for refusing the account. @type {string | undefined} */
    this.xboxRefusal = xboxLiveErrors[body?.XErr]
    const after = response?.headers.get('retry-after') ?? ''
    /** Seconds for which the service asked to be left alone. */
    this.wait = Math.max(0, Number(after) || (Date.parse(after) - Date.now()) / 1000 || 0)
  }
}

const plainFetch = globalThis.fetch

/** Nothing else in the bridge makes web requests. @type {typeof fetch} */
const checkedFetch = async (address, options) => {
  const url = String(address)
  let response
  let text
  try {
    response = await plainFetch(url, { ...options, signal: AbortSignal.timeout(REQUEST_MS) })
    text = await response.clone().text()
  } catch (/** @type {any} */ error) {
    throw new ServiceError(url, `did not answer: ${error.cause?.message || error.cause?.code || error.message}`)
  }
  const body = parsed(text)
  // The wait for a device code is made of refusals.
  if (response.ok ? body || !text : body?.error === 'authorization_pending') return response
  const words = [body?.error, body?.XErr, body?.details?.reason, body?.errorMessage, body?.error_description]
  const what = [`answered ${response.status}`, ...(response.ok ? ['with no JSON'] : words)].filter(Boolean).join(' ')
  throw new ServiceError(url, what, response, body)
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** False makes the library ask for a device code. It is called only when the Xbox tokens have run out. @this {any} */
async function verifyTokens() {
  if (!(await this.getRefreshToken())?.token) return false
  try {
    await this.refreshTokens()
    return true
  } catch (error) {
    if (error instanceof ServiceError && error.body?.error === 'invalid_grant') return false
    throw error
  }
}

const getToken = Authflow.prototype.getMinecraftJavaToken

/** @this {any} */
async function getMinecraftJavaToken({ fetchProfile = false, fetchCertificates = false } = {}) {
  const answer = await getToken.call(this)
  if (fetchProfile) answer.profile = await this.mca.fetchProfile(answer.token)
  if (fetchCertificates) answer.certificates = await this.mca.fetchCertificates(answer.token)
  return answer
}

/** @param {string} host @param {string} path @param {unknown} fields */
async function call(host, path, fields) {
  const headers = { 'Content-Type': 'application/json' }
  return (await fetch(`${host}/${path}`, { method: 'POST', headers, body: JSON.stringify(fields) })).text()
}

/** In the middle of play the library would ask for a code, which can wait for the next join. @param {any} authflow */
function forbidDeviceCodes(authflow) {
  authflow.msa.authDeviceCode = () => Promise.reject(new URIError('the account is signed out'))
}

Object.assign(globalThis, { fetch: checkedFetch })
Object.assign(LiveTokens.prototype, { verifyTokens })
Object.assign(Authflow.prototype, { getMinecraftJavaToken })
Object.assign(yggdrasil, { call })

/** @typedef {InstanceType<typeof ServiceError>} Failure */

module.exports = { ServiceError, forbidDeviceCodes }
