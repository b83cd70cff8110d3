// All that the next tick of movement depends on, apart from the keys and the blocks.
const { levelOf } = require('../../hands/stacks')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('vec3').Vec3} Vec3 */
/**
 * What one tick leaves for the next. It is kept on Mineflayer's entity.
 * @typedef {object} Carried
 * @property {boolean} isInWater
 * @property {boolean} isInLava
 * @property {boolean} isCollidedHorizontally
 * @property {boolean} grazed Whether it only brushed the wall.
 * @property {boolean} sprinting
 * @property {boolean} crouching
 * @property {number} jumpTicks Until a held key jumps again.
 * @property {number[] | undefined} drag
 * @property {{x: number, z: number} | undefined} support
 *
 * @typedef {Carried & {pos: Vec3, vel: Vec3, yaw: number, onGround: boolean,
 *   powers: ReturnType<typeof powersOf>, rules: ReturnType<typeof rulesFor>}} Body
 *
 * @typedef {{value: number, modifiers: {uuid: string, amount: number, operation: number}[]}} Attribute
 */

/** @type {Carried} */
const AT_REST = {
  isInWater: false,
  isInLava: false,
  isCollidedHorizontally: false,
  grazed: false,
  sprinting: false,
  crouching: false,
  jumpTicks: 0,
  drag: undefined,
  support: undefined,
}
const BOOTS = 8
const KEEP_ATTRIBUTES = 1
const TOO_HUNGRY_TO_SPRINT = 6
/** The server's own share for a sprint, which the client leaves out because it knows first. */
const SPRINTING = ['662a6b8d-da3e-4c1c-8813-96ea6097278d', 'minecraft:sprinting']

/** @type {WeakMap<object, ReturnType<typeof rulesFor>>} */
const rulesByRegistry = new WeakMap()
/** By the name without its prefix or underscores, which differ between versions. @type {WeakMap<Bot, Map<string, number>>} */
const attributes = new WeakMap()

/** @param {Bot['registry']} registry */
function rulesFor({ version }) {
  return {
    grazes: version['>=']('1.18'),
    feelsSupport: version['>=']('1.20'),
    stopsAsAWhole: version['>=']('1.21.5'),
  }
}

/** @param {Attribute} attribute */
function attributeValue({ value, modifiers }) {
  /** @param {number} operation */
  const amounts = (operation) =>
    modifiers
      .filter((each) => each.operation === operation && !SPRINTING.includes(each.uuid))
      .map((each) => each.amount)
  const base = amounts(0).reduce((sum, amount) => sum + amount, value)
  const raised = amounts(1).reduce((sum, amount) => sum + base * amount, base)
  return amounts(2).reduce((product, amount) => product * (1 + amount), raised)
}

/** Potions, beacons and enchantments reach a client as attributes. @param {Bot} bot */
function watchAttributes(bot) {
  const known = new Map()
  attributes.set(bot, known)
  bot._client.on('login', () => known.clear())
  // A server does not send again what it has told the client to keep.
  bot._client.on('respawn', ({ copyMetadata }) => {
    if (!(copyMetadata & KEEP_ATTRIBUTES)) known.clear()
  })
  bot._client.on('entity_update_attributes', ({ entityId, properties }) => {
    if (entityId !== bot.entity?.id) return
    for (const each of properties) {
      const name = String(each.key ?? each.name).replace(/^.*[.:]|_/g, '')
      known.set(name.toLowerCase(), attributeValue(each))
    }
  })
}

/** @param {Bot} bot */
function powersOf(bot) {
  const known = attributes.get(bot)
  /** @param {string} name */
  const level = (name) => (bot.entity.effects[bot.registry.effectsByName[name]?.id]?.amplifier ?? -1) + 1
  // Before 1.21 there is no such attribute, and the client looks at its boots.
  const strides = bot.registry.version['<']('1.21') ? levelOf(bot, bot.inventory.slots[BOOTS], 'depth_strider') / 3 : 0
  return {
    speed: Math.max(0, known?.get('movementspeed') ?? 0.1),
    sneakSpeed: known?.get('sneakingspeed') ?? 0.3,
    waterEase: Math.min(1, known?.get('watermovementefficiency') ?? strides),
    maySprint: (bot.food ?? 20) > TOO_HUNGRY_TO_SPRINT && !level('Blindness'),
    jumpBoost: level('JumpBoost'),
    levitation: level('Levitation'),
    slowFalling: level('SlowFalling'),
    dolphinsGrace: level('DolphinsGrace'),
  }
}

/** A copy, to be moved. @param {Bot} bot @returns {Body} */
function bodyOf(bot) {
  const entity = /** @type {Bot['entity'] & {motion?: Body}} */ (bot.entity)
  const rules = rulesByRegistry.get(bot.registry) ?? rulesFor(bot.registry)
  rulesByRegistry.set(bot.registry, rules)
  const { position, velocity, yaw, onGround, motion = AT_REST } = entity
  return { ...motion, pos: position.clone(), vel: velocity.clone(), yaw, onGround, powers: powersOf(bot), rules }
}

/** @param {Bot} bot @param {Body} body */
function adopt(bot, body) {
  const { pos: position, vel: velocity, onGround, isInWater, isInLava, isCollidedHorizontally } = body
  Object.assign(bot.entity, { position, velocity, onGround, isInWater, isInLava, isCollidedHorizontally, motion: body })
}

/** As after a respawn. @param {Bot} bot */
function forgetMotion(bot) {
  Object.assign(bot.entity, { motion: undefined, effects: {} }).velocity.set(0, 0, 0)
}

module.exports = { adopt, bodyOf, forgetMotion, watchAttributes }
