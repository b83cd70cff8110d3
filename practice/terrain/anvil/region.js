// Reads region files. prismarine-provider-anvil opens them for writing, and pads them, so it cannot be used here.

const fs = require('node:fs')
const path = require('node:path')
const zlib = require('node:zlib')
const nbt = require('prismarine-nbt')
const { UserError } = require('../../engine/errors')

const SECTOR = 4096
const HEADER = 2 * SECTOR
const SLOTS = 1024
const LZ4 = 4
/** Set in the compression byte of a chunk so large that it has a file of its own. */
const EXTERNAL = 128
/** @type {Record<number, (data: Buffer) => Buffer>} */
const DECOMPRESSORS = { 1: zlib.gunzipSync, 2: zlib.inflateSync, 3: (data) => data }

/** @param {string} file @param {number} position @param {number} length @returns {Buffer} shorter at the file's end */
function readBytes(file, position, length) {
  let descriptor
  try {
    descriptor = fs.openSync(file, 'r')
    const bytes = Buffer.alloc(length)
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, position))
  } catch (error) {
    throw new UserError(`Cannot read ${file} (${error}); check that it is there and that you may read it.`)
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor)
  }
}

class Region {
  /** @param {string} file @param {number} regionX @param {number} regionZ */
  constructor(file, regionX, regionZ) {
    this.file = file
    this.regionX = regionX
    this.regionZ = regionZ
  }

  /** @param {string} fault */
  damaged(fault) {
    return new UserError(`${this.file} is damaged (${fault}); restore it from a backup, or leave it out of the copy.`)
  }

  /** @returns {Buffer} where each chunk is and when it was saved; empty for the empty files that the game leaves */
  readHeader() {
    const header = readBytes(this.file, 0, HEADER)
    if (header.length === 0) return header
    if (header.length < HEADER) throw this.damaged('its header is cut short')
    const { size } = fs.statSync(this.file)
    for (let slot = 0; slot < SLOTS; slot++) {
      if (header.readUInt32BE(slot * 4) === 0) continue
      const start = header.readUIntBE(slot * 4, 3) * SECTOR
      if (start < HEADER || start >= size) throw this.damaged('it lists a chunk that is not in the file')
    }
    return header
  }

  /** @returns {[number, number][]} the world's chunk coordinates of all that it holds */
  storedChunks() {
    const header = this.readHeader()
    if (header.length === 0) return []
    const slots = Array.from({ length: SLOTS }, (_, slot) => slot).filter((slot) => header.readUInt32BE(slot * 4))
    return slots.map((slot) => [this.regionX * 32 + (slot & 31), this.regionZ * 32 + (slot >> 5)])
  }

  /** @param {number} chunkX @param {number} chunkZ @returns {Buffer | null} its NBT, with the checksum verified */
  readRaw(chunkX, chunkZ) {
    const entry = readBytes(this.file, ((chunkZ & 31) * 32 + (chunkX & 31)) * 4, 4)
    if (entry.length < 4 || entry.readUInt32BE() === 0) return null
    const stored = readBytes(this.file, entry.readUIntBE(0, 3) * SECTOR, entry[3] * SECTOR)
    const compression = stored[4] & ~EXTERNAL
    if (compression === LZ4) {
      throw new UserError(
        `${this.file} is compressed with LZ4; set region-file-compression=deflate and run its server once with --recreateRegionFiles.`,
      )
    }
    try {
      const external = path.join(path.dirname(this.file), `c.${chunkX}.${chunkZ}.mcc`)
      const data = stored[4] & EXTERNAL ? fs.readFileSync(external) : stored.subarray(5, 4 + stored.readUInt32BE())
      return DECOMPRESSORS[compression](data)
    } catch {
      throw this.damaged(`chunk ${chunkX},${chunkZ} cannot be unpacked`)
    }
  }

  /** @param {number} chunkX @param {number} chunkZ @returns {import('prismarine-nbt').NBT | null} */
  read(chunkX, chunkZ) {
    const raw = this.readRaw(chunkX, chunkZ)
    try {
      return raw && nbt.parseUncompressed(raw)
    } catch {
      throw this.damaged(`chunk ${chunkX},${chunkZ} is not NBT`)
    }
  }
}

/** @param {string} folder @returns {Map<string, Region>} by "x.z" */
function listRegions(folder) {
  const regions = new Map()
  for (const name of fs.readdirSync(folder).sort()) {
    const [, x, z] = /^r\.(-?\d+)\.(-?\d+)\.mca$/.exec(name) ?? []
    if (x) regions.set(`${x}.${z}`, new Region(path.join(folder, name), Number(x), Number(z)))
  }
  return regions
}

module.exports = { Region, listRegions }
