// A register and login gate like AuthMe's. The file's name puts its vetoes ahead of the other manners'.
// Unlike AuthMe, it asks for a captcha at every login, and a player who waits can be hurt.
/** @import { Player } from '../engine/player' */
/** @import { World } from '../engine/world' */
/** @import { Phrase } from './auth-phrases' */
/** @import { LoginGate } from './switches' */
const { PHRASES } = require('./auth-phrases')
const { entryFor, mannersOf, sameName } = require('./switches')

const TICKS_A_SECOND = 20
const TICKS_BETWEEN_PROMPTS = 5 * TICKS_A_SECOND
const SESSION_TICKS = 10 * 60 * TICKS_A_SECOND
const UNSAFE_PASSWORDS = ['123456', 'password', 'qwerty', '12345', '54321', '123456789']
const CAPTCHA_LETTERS = 'abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789'
const CAPTCHA_LENGTH = 5
/** The `block_dig` statuses that drop items. */
const DROPPING = [3, 4]
/** @type {Map<string, 'register' | 'login' | 'captcha'>} */
const COMMANDS = new Map([
  ['register', 'register'],
  ['reg', 'register'],
  ['login', 'login'],
  ['log', 'login'],
  ['l', 'login'],
  ['captcha', 'captcha'],
])

/** @typedef {{gate: LoginGate, since: number, captcha: string | null}} Wait A player who is not yet logged in. */

/** @param {string} password @param {string} name @returns {Phrase | undefined} */
function passwordProblem(password, name) {
  if (!/^[!-~]*$/.test(password)) return 'badCharacters'
  if (sameName(password, name)) return 'ownName'
  if (password.length < 5 || password.length > 30) return 'badLength'
  return UNSAFE_PASSWORDS.includes(password.toLowerCase()) ? 'unsafe' : undefined
}

/** @param {Player} player @param {Pick<Wait, 'gate' | 'captcha'>} wait @param {Phrase} phrase */
function say(player, { gate, captcha }, phrase) {
  player.tell(PHRASES[gate.language][phrase].replace('CODE', captcha ?? ''))
}

class LoginPlugin {
  /** @type {Map<Player, Wait>} */
  waiting = new Map()
  /** Of those who registered in this run, by name. @type {Map<string, string>} */
  passwords = new Map()
  /** The tick at which each name last left while logged in. @type {Map<string, number>} */
  leftAt = new Map()

  /** @param {World} world */
  constructor(world) {
    this.world = world
  }

  accounts() {
    return { ...mannersOf(this.world).login?.accounts, ...Object.fromEntries(this.passwords) }
  }

  /** @param {Player} player */
  passwordOf(player) {
    return entryFor(this.accounts(), player.name)
  }

  newCaptcha() {
    const letter = () => CAPTCHA_LETTERS[Math.floor(this.world.random() * CAPTCHA_LETTERS.length)]
    return Array.from({ length: CAPTCHA_LENGTH }, letter).join('')
  }

  /** @param {Player} player */
  onJoin(player) {
    const gate = mannersOf(this.world).login
    if (!gate || player.scripted) return
    const away = this.world.age - (this.leftAt.get(player.name) ?? Number.NEGATIVE_INFINITY)
    if (gate.sessions && away < SESSION_TICKS) return say(player, { gate, captcha: null }, 'resumed')
    const wait = { gate, since: this.world.age, captcha: gate.captcha ? this.newCaptcha() : null }
    this.waiting.set(player, wait)
    this.prompt(player, wait)
  }

  /** @param {Player} player */
  onLeave(player) {
    if (!this.waiting.delete(player) && this.passwordOf(player)) this.leftAt.set(player.name, this.world.age)
  }

  /** @param {Player} player @param {Wait} wait */
  prompt(player, wait) {
    say(player, wait, wait.captcha ? 'captcha' : this.passwordOf(player) ? 'login' : 'register')
  }

  tick() {
    for (const [player, wait] of this.waiting) {
      const waited = this.world.age - wait.since
      if (waited >= wait.gate.timeout * TICKS_A_SECOND) player.kick(PHRASES[wait.gate.language].timeout)
      else if (waited % TICKS_BETWEEN_PROMPTS === 0) this.prompt(player, wait)
    }
  }

  /** @param {Player} player @param {string} name @param {string} rest @returns {boolean} whether it was ours */
  command(player, name, rest) {
    const command = COMMANDS.get(name.toLowerCase())
    const wait = this.waiting.get(player)
    if (!wait) {
      const gate = mannersOf(this.world).login
      if (gate && command) say(player, { gate, captcha: null }, 'alreadyIn')
      return Boolean(gate && command)
    }
    if (!command) say(player, wait, 'noCommand')
    else if (wait.captcha && command !== 'captcha') this.prompt(player, wait)
    else this[command](player, wait, rest.split(' ').filter(Boolean))
    return true
  }

  /** @param {Player} player @param {Wait} wait @param {string[]} words */
  captcha(player, wait, [code]) {
    if (wait.captcha && code !== wait.captcha) {
      wait.captcha = this.newCaptcha()
      return say(player, wait, 'wrongCaptcha')
    }
    if (wait.captcha) say(player, wait, 'solvedCaptcha')
    wait.captcha = null
    this.prompt(player, wait)
  }

  /** @param {Player} player @param {Wait} wait @param {string[]} words */
  register(player, wait, [password, again]) {
    if (this.passwordOf(player)) return say(player, wait, 'nameTaken')
    if (!again) return say(player, wait, 'registerUsage')
    const fault = password === again ? passwordProblem(password, player.name) : 'mismatch'
    if (fault) return say(player, wait, fault)
    this.passwords.set(player.name, password)
    say(player, wait, 'registered')
    this.login(player, wait, [password])
  }

  /** @param {Player} player @param {Wait} wait @param {string[]} words */
  login(player, wait, [password]) {
    if (!password) return say(player, wait, 'loginUsage')
    if (!this.passwordOf(player)) return say(player, wait, 'unknownName')
    if (password !== this.passwordOf(player)) return player.kick(PHRASES[wait.gate.language].wrongPassword)
    this.waiting.delete(player)
    say(player, wait, 'loggedIn')
  }
}

/** @param {World} world */
exports.server = (world) => {
  const { hooks } = world
  const plugin = new LoginPlugin(world)
  const { waiting } = plugin
  hooks.joined.add((player) => plugin.onJoin(player))
  hooks.left.add((player) => plugin.onLeave(player))
  hooks.tick.add(() => plugin.tick())
  hooks.command.add(({ player, name, rest }) => plugin.command(player, name, rest))
  hooks.chat.add(({ player }) => {
    const wait = waiting.get(player)
    if (wait) say(player, wait, 'noChat')
    return Boolean(wait)
  })

  // AuthMe lets a player fall, and shuffle within one block.
  hooks.denyMove.add(({ player, to }) => {
    if (!waiting.has(player)) return false
    return to.y > player.position.y || to.floored().xzDistanceTo(player.position.floored()) > 0
  })
  hooks.denyBlock.add(({ player }) => waiting.has(player))
  hooks.denyEntity.add(({ player }) => waiting.has(player))
  hooks.denyPacket.add(({ player, name, packet }) => {
    if (!waiting.has(player)) return false
    const movesItems = name === 'window_click' || (name === 'block_dig' && DROPPING.includes(packet.status))
    if (movesItems) player.window.sendAll()
    return movesItems || name === 'use_item'
  })
  hooks.holdHealth.add((player) => waiting.get(player)?.gate.holdHealth)

  world.control('accounts', () => plugin.accounts())
  world.control('logged_in', () =>
    [...world.players.values()].filter((player) => !waiting.has(player)).map(({ name }) => name),
  )
}
