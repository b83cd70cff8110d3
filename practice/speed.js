// Preloaded with --require: every clock and timer of this process runs PRACTICE_SPEED times as fast.
// The bot's body preloads it too, so it may use no package.
const timers = require('node:timers')
const timerPromises = require('node:timers/promises')

/** @param {number} speed */
function speedUp(speed) {
  const wallNow = performance.now.bind(performance)
  const began = wallNow()
  const gained = () => (wallNow() - began) * (speed - 1)
  performance.now = () => began + (wallNow() - began) * speed

  const WallDate = Date
  const now = () => WallDate.now() + Math.floor(gained())
  globalThis.Date = new Proxy(WallDate, {
    construct: (target, given, kind) => Reflect.construct(target, given.length ? given : [now()], kind),
    get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
  })

  const wallNanoseconds = process.hrtime.bigint
  const bigint = () => wallNanoseconds() + BigInt(Math.floor(gained() * 1e6))
  /** @type {(since?: [number, number]) => [number, number]} */
  const hrtime = ([seconds, nanoseconds] = [0, 0]) => {
    const passed = bigint() - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds)
    return [Number(passed / 1_000_000_000n), Number(passed % 1_000_000_000n)]
  }
  process.hrtime = Object.assign(hrtime, { bigint })

  // Node counts whole milliseconds. A time-out must never be early; an interval should be right on average.
  /** @param {Function} start @param {(delay: number) => number} round */
  const scaled =
    (start, round) =>
    /** @type {(callback: Function, delay?: number, ...rest: unknown[]) => unknown} */
    (callback, delay = 0, ...rest) =>
      start(callback, round(delay / speed), ...rest)
  const wallSleep = timerPromises.setTimeout
  /** @type {(delay?: number, value?: unknown, options?: object) => Promise<unknown>} */
  const sleep = (delay = 0, value, options) => wallSleep(Math.ceil(delay / speed), value, options)
  const fast = {
    setTimeout: Object.assign(scaled(setTimeout, Math.ceil), { [Symbol.for('nodejs.util.promisify.custom')]: sleep }),
    setInterval: scaled(setInterval, Math.round),
  }
  Object.assign(globalThis, fast)
  Object.assign(timers, fast)
  Object.assign(timerPromises, { setTimeout: sleep })
}

const speed = Number(process.env.PRACTICE_SPEED ?? 1)
if (speed > 0 && speed !== 1) speedUp(speed)
