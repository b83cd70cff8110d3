// The use button: on a block (which may take the click, or have something placed against it), in the air, or on an
// entity. Attacks arrive in the same packet as the last.
// Differs from the game: placing against air or a fluid is refused, as anti-cheat plugins do.
/** @import { Click, Hand, Placed, Stack } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { Vec3 } = require('vec3')
const { MAX_Y, MIN_Y } = require('../engine/chunks')
const { FACES, STEP } = require('../engine/faces')
const { distanceToBox, shifted } = require('../engine/physics')
const { registry } = require('../engine/registry')
const { stateOf } = require('../engine/states')

// Three blocks for the client, and the server allows three more.
const ENTITY_REACH = 6
const [INTERACT, ATTACK] = [0, 1]
const RELEASE_USE = 5
const NO_OBSTACLE = ['item', 'arrow', 'experience_orb']

/** @param {number} number @returns {Hand} */
const handOf = (number) => (number === 1 ? 'off' : 'main')

/** @param {World} world @param {Placed} placed @returns {string | undefined} why it cannot go there */
function obstruction(world, { position, state, merges }) {
  if (position.y < MIN_Y || position.y > MAX_Y) return 'placed outside the world'
  if (!merges && !world.blocks.get(position).isReplaceable) return 'placed into a block'
  const inTheWay = state.shapes.flatMap((shape) => world.entities.within(shifted(shape, position)))
  const blocked = inTheWay.some((entity) => entity.health > 0 && !NO_OBSTACLE.includes(entity.kind))
  return blocked ? 'placed into an entity' : undefined
}

/** @param {Click & {stack: Stack}} click @returns {string | undefined} why it was refused */
function place(click) {
  const { player, stack } = click
  const { world } = player
  const target = click.state.isReplaceable ? click.position : click.position.plus(STEP[click.face])
  // Wheat is an item that shares its name with a crop, and does not plant it.
  const isBlock = stack.name in registry.blocksByName && stack.name !== 'wheat'
  const blocks =
    world.hooks.placement.ask({ ...click, target }) ??
    (isBlock ? [{ position: target, state: stateOf(stack.name) }] : [])
  const reason = blocks.map((placed) => obstruction(world, placed)).find(Boolean)
  if (reason || !blocks.length) return reason
  if (blocks.some(({ position }) => world.hooks.denyBlock.ask({ player, action: 'place', position, stack }))) {
    for (const { position } of blocks) player.sendBlock(position)
    // A real client has already taken the item from its hand.
    player.window.sendAll()
    return undefined
  }
  world.blocks.together(() => {
    for (const { position, state } of blocks) world.blocks.set(position, state, player.name)
  })
  player.inventory.consume(click.hand)
  world.hooks.built.emit({ player, position: blocks[0].position, state: blocks[0].state })
  return undefined
}

/** @param {Click} click @returns {string | undefined} why it was refused */
function useOnBlock(click) {
  const { player, position, state, stack, cursor } = click
  const { world, inventory } = player
  if (!player.reaches(position)) return 'used a block out of reach'
  if (!cursor.toArray().every((part) => Math.abs(part - 0.5) < 1.0000001)) return 'clicked outside the block'
  // No honest client can aim at these.
  if (state.isAir || state.name === 'water' || state.name === 'lava') return 'placed against nothing'
  if (player.awaitedTeleport || world.hooks.denyBlock.ask({ player, action: 'use', position, stack })) return undefined
  const bypass = player.sneaking && (inventory.held('main') || inventory.held('off'))
  const offered = !bypass && click.hand === 'main'
  if (offered && world.blocks.behavioursOf(state).some((behaviour) => behaviour.use?.(click))) return undefined
  return stack && !world.hooks.useItemOnBlock.ask(click) ? place({ ...click, stack }) : undefined
}

/** @param {World} world */
exports.server = (world) => {
  world.onPacket('block_place', (player, packet) => {
    const face = FACES[packet.direction]
    if (!player.alive || !face) return
    const position = new Vec3(packet.location.x, packet.location.y, packet.location.z)
    const hand = handOf(packet.hand)
    const stack = player.inventory.held(hand)
    const cursor = new Vec3(packet.cursorX, packet.cursorY, packet.cursorZ)
    const reason = useOnBlock({ player, hand, stack, position, state: world.blocks.get(position), face, cursor })
    if (reason) world.report('refused', { name: player.name, reason })
    // The game answers every click with both blocks, changed or not.
    for (const cell of [position, position.plus(STEP[face])]) if (world.chunks.at(cell)) player.sendBlock(cell)
  })

  world.onPacket('use_item', (player, packet) => {
    const hand = handOf(packet.hand)
    const stack = player.inventory.held(hand)
    if (!player.alive || !stack) return
    // The packet says where the player looks, and the game takes its word.
    const { x: yaw, y: pitch } = packet.rotation
    if (Number.isFinite(yaw) && Number.isFinite(pitch)) Object.assign(player, { yaw, pitch })
    world.hooks.useItem.ask({ player, hand, stack })
  })

  world.onPacket('block_dig', (player, { status }) => {
    if (status === RELEASE_USE) world.hooks.releaseItem.emit(player)
  })

  world.onPacket('use_entity', (player, { target: id, mouse, hand: handNumber }) => {
    const target = world.entities.all.get(id)
    if (!player.alive || !target || (mouse !== INTERACT && mouse !== ATTACK)) return
    if (distanceToBox(player.eyes, target.box) >= ENTITY_REACH) {
      return world.report('refused', { name: player.name, reason: 'reached for an entity too far away' })
    }
    if (mouse === ATTACK && (target === player || NO_OBSTACLE.includes(target.kind))) {
      return player.kick({ translate: 'multiplayer.disconnect.invalid_entity_attacked' })
    }
    if (world.hooks.denyEntity.ask({ player, action: mouse === ATTACK ? 'attack' : 'use', target })) return
    const hand = handOf(handNumber)
    if (mouse === ATTACK) world.hooks.attack.emit({ player, target })
    else world.hooks.useEntity.ask({ player, hand, stack: player.inventory.held(hand), target })
  })
}
