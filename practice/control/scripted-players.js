// Control operations for scripted players.
/** @import { Face, Triple } from '../engine/types' */
/** @import { World } from '../engine/world' */
/** @import { Vec3 } from 'vec3' */
const { UserError } = require('../engine/errors')
const { FACES, STEP, opposite } = require('../engine/faces')
const { LONGEST_LINE, hasIllegalCharacters } = require('../mechanics/chat')
const { digRate } = require('../mechanics/digging')
const { Puppet } = require('./puppet')
const { pointOf } = require('./requests')
const { stackFrom } = require('./scene')

/** @param {World} world */
exports.server = (world) => {
  /** @type {Map<string, Puppet>} */
  const puppets = new Map()

  world.hooks.tick.add(() => {
    for (const puppet of puppets.values()) {
      puppet.tick()
      if (puppet.ended && puppets.delete(puppet.name)) world.scriptedNames.delete(puppet.name)
    }
  })

  world.control('add_player', async (/** @type {{player: string}} */ { player: name }) => {
    if (!/^[!-~]{1,16}$/.test(name)) throw new UserError(`A name is 1 to 16 characters with no spaces, not "${name}".`)
    if (world.players.has(name) || puppets.has(name)) throw new UserError(`${name} is already online.`)
    world.scriptedNames.add(name)
    const puppet = new Puppet(world, name)
    puppets.set(name, puppet)
    await puppet.until(() => puppet.placed && !world.players.get(name)?.awaitedTeleport)
    return world.playerNamed(name).uuid
  })

  /** @template Request @param {string} name @param {(puppet: Puppet, request: Request) => unknown} perform */
  function script(name, perform) {
    world.control(`player_${name}`, (/** @type {Request & {player: string}} */ request) => {
      const puppet = puppets.get(request.player)
      if (!puppet) throw new UserError(`No scripted player called "${request.player}" is online.`)
      return perform(puppet, request)
    })
  }

  /** @param {Puppet} puppet @param {Triple} at */
  function aim(puppet, at) {
    const cell = pointOf(at).floored()
    if (!world.playerNamed(puppet.name).reaches(cell))
      throw new UserError(`${puppet.name} cannot reach ${at.join(' ')}.`)
    puppet.lookAt(cell.offset(0.5, 0.5, 0.5))
    return cell
  }

  /** Puts items in the hand from nowhere; what was there moves over. @param {Puppet} puppet @param {{item: string, count?: number}} items */
  function hold(puppet, items) {
    const { inventory } = world.playerNamed(puppet.name)
    const before = inventory.held()
    inventory.slots[inventory.slotOf('main')] = stackFrom(items)
    if (before) inventory.give(before)
  }

  /** @param {Puppet} puppet @param {Vec3} location @param {Face} face */
  function click(puppet, location, face) {
    const { x: cursorX, y: cursorY, z: cursorZ } = STEP[face].scaled(0.5).offset(0.5, 0.5, 0.5)
    const hit = { location, direction: FACES.indexOf(face), cursorX, cursorY, cursorZ }
    return puppet.act('block_place', { hand: 0, ...hit, insideBlock: false, worldBorderHit: false })
  }

  script('say', (puppet, /** @type {{text: string}} */ { text }) => {
    if (!text || text.length > LONGEST_LINE || hasIllegalCharacters(text)) {
      throw new UserError(`A chat line is 1 to ${LONGEST_LINE} characters, with no § and no control characters.`)
    }
    const unsigned = { timestamp: BigInt(Date.now()), salt: 0n, offset: 0, acknowledged: Buffer.alloc(3) }
    if (text.startsWith('/')) puppet.client.write('chat_command', { command: text.slice(1) })
    else puppet.client.write('chat_message', { message: text, ...unsigned })
    return puppet.settle()
  })

  script('walk', async (puppet, /** @type {{to: Triple}} */ request) => {
    const walk = { to: pointOf(request.to), nearest: Infinity, idle: 0 }
    puppet.walk = walk
    await puppet.until(() => puppet.walk !== walk)
    await puppet.settle()
    return world.playerNamed(puppet.name).position.xzDistanceTo(walk.to) < 0.5
  })

  script('dig', async (puppet, /** @type {{at: Triple}} */ { at }) => {
    await puppet.until(() => puppet.onGround || world.blocks.get(puppet.position).holdsWater)
    const location = aim(puppet, at)
    const before = world.blocks.get(location)
    const rate = () => digRate(world.playerNamed(puppet.name), location)
    await puppet.act('block_dig', { status: 0, location, face: 1 })
    if (world.blocks.get(location) === before && rate() > 0) {
      const end = world.age + Math.ceil(1 / rate())
      await puppet.until(() => world.age >= end)
      await puppet.act('block_dig', { status: 2, location, face: 1 })
    }
    return world.blocks.get(location) !== before
  })

  script('place', async (puppet, /** @type {{item: string, at: Triple}} */ { item, at }) => {
    const cell = aim(puppet, at)
    const before = world.blocks.get(cell)
    const support = FACES.find((face) => !world.blocks.get(cell.plus(STEP[face])).isReplaceable)
    if (!support) throw new UserError(`There is nothing beside ${at.join(' ')} to place ${item} against.`)
    hold(puppet, { item })
    // Sneaking, so that a chest or a door does not take the click.
    const sneak = (/** @type {string} */ actionId) =>
      puppet.client.write('entity_action', { entityId: 0, actionId, jumpBoost: 0 })
    sneak('start_sneaking')
    await click(puppet, cell.plus(STEP[support]), opposite(support))
    sneak('stop_sneaking')
    return world.blocks.get(cell) !== before
  })

  script('use', (puppet, /** @type {{at: Triple}} */ { at }) => click(puppet, aim(puppet, at), 'up'))
  script('hold', hold)

  script('toss', (puppet, /** @type {{item: string, count: number, towards?: Triple}} */ request) => {
    if (request.towards) puppet.lookAt(pointOf(request.towards))
    hold(puppet, request)
    puppet.sendMove()
    puppet.client.write('block_dig', { status: 3, location: { x: 0, y: 0, z: 0 }, face: 0, sequence: 0 })
    return puppet.settle()
  })

  script('attack', (puppet, /** @type {{target: string | number}} */ { target }) => {
    const id = typeof target === 'string' ? world.playerNamed(target).id : target
    puppet.client.write('use_entity', { target: id, mouse: 1, sneaking: false })
    return puppet.settle()
  })

  script('leave', async (puppet) => {
    puppet.client.end()
    await world.until(() => !world.players.has(puppet.name) && !puppets.has(puppet.name))
  })
}
