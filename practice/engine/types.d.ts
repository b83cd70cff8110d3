import type { EventEmitter } from 'node:events'
import type { Socket } from 'node:net'
import type { Vec3 } from 'vec3'
import type { Entity } from './entity'
import type { Player } from './player'
import type { BlockState } from './states'
import type { World } from './world'

/** A file in mechanics/ or control/. `server` runs once; `player` runs at each join, before `hooks.joined`. */
export interface Plugin {
  server?(world: World): void
  player?(player: Player, world: World): void
}

export type Triple = [x: number, y: number, z: number]
export type Difficulty = 'peaceful' | 'easy' | 'normal' | 'hard'

export interface Rules {
  difficulty: Difficulty
  /** Whether monsters and animals appear by themselves. */
  spawnMobs: boolean
  daylightCycle: boolean
  randomTickSpeed: number
  keepInventory: boolean
}

export interface Options {
  host: string
  port: number
  /** As text, since it may have 64 bits. */
  seed: string | null
  source: string | null
  copy: string | null
  saveDir: string | null
  spawn: Triple | null
  speed: number
  flat: boolean
  viewDistance: number
  rules: Partial<Rules>
  /** Switches for the manners of public servers. */
  manners: Record<string, unknown>
}

/** A prismarine-chunk column, as far as the engine reads it. */
export interface Column {
  sections: { solidBlockCount: number; data: { palette?: number[]; value?: number; get(index: number): number } }[]
  biomes: { data: { get(index: number): number } }[]
  setBlockStateId(local: { x: number; y: number; z: number }, id: number): void
  /** Light is as it was when the chunk was last loaded or sent. */
  getSkyLight(local: { x: number; y: number; z: number }): number
  getBlockLight(local: { x: number; y: number; z: number }): number
  dump(): Buffer
  dumpLight(): object
}

export interface Terrain {
  seed: string
  spawn: { x: number; y: number; z: number }
  load(chunkX: number, chunkZ: number): Promise<Column>
  save(chunkX: number, chunkZ: number, column: Column): Promise<void>
  close(): Promise<void>
}

/** Items of one kind. Never changed in place; an empty slot is `null`. */
export type Stack = Readonly<{
  name: string
  count: number
  damage?: number
  /** Levels by name. */
  enchantments?: Record<string, number>
  customName?: string
  /** Of a shulker box or a bundle. */
  contents?: Stack[]
}>
export type Slots = (Stack | null)[]
export type Hand = 'main' | 'off'
export type Face = 'down' | 'up' | 'north' | 'south' | 'west' | 'east'
export type Properties = Record<string, string | number | boolean>
/** Lowest x, y, z, then highest x, y, z. */
export type Box = [number, number, number, number, number, number]

/** A chat component, or plain text. */
export type Text =
  | string
  | { text?: string; translate?: string; with?: Text[]; extra?: Text[]; color?: string; italic?: boolean }

/** A packet's fields as minecraft-protocol names them; their shapes are in minecraft-data's protocol.json. */
export type Packet = Record<string, any>

/** One end of a minecraft-protocol connection. It emits each packet under its name. */
export interface Connection extends EventEmitter {
  username: string
  uuid: string
  socket: Socket
  state: string
  write(name: string, packet: Packet): void
  /** `shown` is the reason as the present state's disconnect packet carries it. */
  end(reason?: string, shown?: unknown): void
}

/** Who changed a block: a player's name, 'scene' for the control channel, or a word such as 'nature' or 'creeper'. */
export type Cause = string

export interface BlockChange {
  position: Vec3
  before: BlockState
  after: BlockState
  by: Cause
}

/** A right click on a block. `cursor` is the point that was hit, from 0 to 1 within the block. */
export interface Click {
  player: Player
  hand: Hand
  stack: Stack | null
  position: Vec3
  state: BlockState
  face: Face
  cursor: Vec3
}

/** A block to be placed. With `merges` it may take the place of one that is not replaceable, as a slab does. */
export interface Placed {
  position: Vec3
  state: BlockState
  merges?: boolean
}

/** A click that is about to place a block at `target`. */
export interface Spot extends Click {
  target: Vec3
  /** The point that was hit, counted from the corner of `target`. */
  hit: Vec3
  /** Whether the clicked block itself gives way, as grass does. */
  replacesClicked: boolean
  /** All six directions: towards the clicked block first, then by how nearly the player looks along them. */
  directions: Face[]
}

export interface BlockBehaviour {
  /** The states that a player's click could give it, best first. The first that survives is placed. */
  orient?(state: BlockState, spot: Spot): BlockState[]
  /** What it becomes when more of its own item is added, if it takes more. `clicked` is false for a click beside it. */
  merge?(state: BlockState, click: Click, clicked: boolean): BlockState | undefined
  /** These three are given by the functions of `block-rules.js`, which also keep them true. */
  survives?(position: Vec3, state: BlockState): boolean
  shape?(position: Vec3, state: BlockState): BlockState
  otherPart?(position: Vec3, state: BlockState): Placed
  /** Bone meal is used on it. Return true when that uses the bone meal up. */
  fertilise?(position: Vec3, state: BlockState, by: Cause): boolean
  /** It has just appeared, or its state has changed. */
  placed?(change: BlockChange): void
  /** It has just given way to a block of another name. Its saved data is deleted right after this. */
  removed?(change: BlockChange): void
  /** The block at `from` changed. Pass `by` on, so that what follows from a player's act is theirs. */
  neighbourChanged?(position: Vec3, state: BlockState, from: Vec3, by: Cause): void
  scheduledTick?(position: Vec3, state: BlockState): void
  randomTick?(position: Vec3, state: BlockState): void
  /** Return true when the click is used up, so that the held item is not. */
  use?(click: Click): boolean | void
  /** Replaces the usual drops. Not called when a tool is needed and lacking. */
  drops?(state: BlockState, tool: Stack | null): Stack[] | undefined
}

export interface EntityBehaviour {
  /** It has entered the world, new or from a save: set its metadata from `entity.data` here. */
  added?(entity: Entity): void
  tick?(entity: Entity): void
  /** Whether it outlasts its chunk's unloading and the end of the run. */
  saved?: boolean
  /** Ticks between reports of its position; 3 unless set. */
  updateInterval?: number
}

export interface Damage {
  entity: Entity
  amount: number
  /** A name from the game's damage types, such as 'fall' or 'mob_attack'. */
  type: string
  attacker?: Entity
  /** What struck, when that is not the attacker itself: an arrow. */
  direct?: Entity
}
