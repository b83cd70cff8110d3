const assert = require('node:assert/strict')
const { once } = require('node:events')
const { after, before, test } = require('node:test')
const { Vec3 } = require('vec3')
const { World, becomes, eventually, packets } = require('./harness')

const world = new World()
before(() => world.start())
after(() => world.stop())

/** A bot at the gate. Only the test of the time-out has a real one, so that a slow machine fails no other. */
async function arrive(name, gate = {}) {
  await world.ask('set_manners', { manners: { login: { language: 'en', timeout: 3600, ...gate } } })
  const bot = world.connect(name)
  bot.lines = []
  bot.on('messagestr', (text) => bot.lines.push(text))
  bot.healthReports = packets(bot, 'update_health')
  bot.hears = (pattern) => eventually(() => bot.lines.findLast((line) => pattern.test(line)))
  bot.answered = async (line, pattern) => {
    bot.lines.length = 0
    bot.chat(line)
    return bot.hears(pattern)
  }
  await bot.hears(/\/|Session/)
  return bot
}

async function leave(bot) {
  bot.quit()
  await eventually(async () => !(await world.ask('players')).includes(bot.username))
}

const isIn = async (bot) => (await world.ask('logged_in')).includes(bot.username)
const kickOf = (bot) =>
  eventually(() => world.events.find(({ event, name }) => event === 'kicked' && name === bot.username))

test('a newcomer registers, and must log in on the next visit', async () => {
  const first = await arrive('Ann')
  await first.hears(/\/register <password> <ConfirmPassword>/)
  await first.answered('/register s3cret! s3cret!', /Successful login/)
  assert.ok(await isIn(first))
  await first.answered('hello', /<Ann> hello/)
  await leave(first)

  const again = await arrive('Ann')
  await again.hears(/\/login <password>/)
  await again.answered('/register other1 other1', /already have registered/)
  assert.ok(!(await isIn(again)))
  await again.answered('/login s3cret!', /Successful login/)
  assert.ok(await isIn(again))
  await leave(again)
})

test('bad passwords are refused, each with its reason', async (context) => {
  const bot = await arrive('Bobby')
  for (const [name, words, reason] of [
    ['given once', 's3cret!', /Usage/],
    ['not alike', 's3cret! s3cret?', /didn't match/],
    ['too short', 'abcd abcd', /too short or too long/],
    ['too long', `${'x'.repeat(31)} ${'x'.repeat(31)}`, /too short or too long/],
    ['not ASCII', 'пароль пароль', /illegal characters/],
    ['the name of the player', 'bobby bobby', /your name/],
    ['too common', 'qwerty qwerty', /isn't safe/],
  ]) {
    await context.test(name, () => bot.answered(`/register ${words}`, reason))
  }
  assert.ok(!('Bobby' in (await world.ask('accounts'))))
  await leave(bot)
})

test('before login there is no chat, command, movement or digging', async () => {
  const bot = await arrive('Cat')
  await bot.answered('hello', /to chat you must be authenticated/)
  await bot.answered('/list', /this command you must be authenticated/)
  const ground = new Vec3(1, 63, 0)
  await eventually(() => bot.blockAt(ground) && bot.entity.onGround)
  await bot.dig(bot.blockAt(ground))
  await world.settle(bot)
  assert.equal(await world.blockName(ground), 'grass_block')

  const setbacks = packets(bot, 'position')
  bot.setControlState('forward', true)
  await eventually(() => setbacks.length >= 3)
  assert.deepEqual((await world.player(bot)).position.map(Math.floor), [0, 64, 0])
  await bot.answered('/register s3cret! s3cret!', /Successful login/)
  await eventually(async () => Math.hypot((await world.player(bot)).position[0], bot.entity.position.z) > 3)
  await leave(bot)
})

test('it prompts every 5 seconds and kicks after 30', async () => {
  const bot = await arrive('Dan', { timeout: 30 })
  await once(bot, 'end')
  assert.match((await kickOf(bot)).reason, /Login timeout exceeded/)
  assert.equal(bot.lines.filter((line) => line.includes('/register')).length, 6)
})

test('a wrong password is a kick', async () => {
  const bot = await arrive('Eve', { accounts: { eve: 'right1' } })
  bot.chat('/login wrong1')
  const [reason] = await once(bot, 'kicked')
  assert.match(JSON.stringify(reason), /Wrong password!/)
})

test('it speaks Russian, and takes /reg', async () => {
  const bot = await arrive('Fedya', { language: 'ru' })
  await bot.hears(/Регистрация: \/reg /)
  await bot.answered('/reg s3cret! s3cret!', /Вы успешно вошли/)
  assert.ok(await isIn(bot))
  await leave(bot)
})

test('a captcha comes first, and changes after a miss', async () => {
  const bot = await arrive('Gus', { captcha: true })
  const [, first] = /\/captcha (\w+)/.exec(await bot.answered('/register s3cret! s3cret!', /\/captcha/))
  const [, second] = /\/captcha (\w+)/.exec(await bot.answered('/captcha nope', /Wrong captcha/))
  assert.notEqual(first, second)
  assert.ok(!(await isIn(bot)))
  await bot.answered(`/captcha ${second}`, /\/register/)
  await bot.answered('/register s3cret! s3cret!', /Successful login/)
  await leave(bot)
})

test('health can be held back until login', async () => {
  const bot = await arrive('Hal', { holdHealth: true })
  await world.ticks(20)
  await world.settle(bot)
  assert.equal(bot.healthReports.length, 0)
  bot.chat('/register s3cret! s3cret!')
  await becomes(() => bot.health, 20)
  await leave(bot)
})

test('a session resumes with no prompt, but only after a login', async () => {
  const gate = { sessions: true, accounts: { Ivy: 's3cret!' } }
  await leave(await arrive('Ivy', gate))
  const second = await arrive('Ivy', gate)
  assert.ok(!(await isIn(second)))
  await second.answered('/login s3cret!', /Successful login/)
  await leave(second)

  const third = await arrive('Ivy', gate)
  assert.ok(await isIn(third))
  await world.ticks(110)
  assert.ok(!third.lines.some((line) => line.includes('/login')))
  assert.ok(!world.events.some(({ event }) => event === 'fault'))
})
