// Changed chunks on disk, one gzipped file each, beside a record of the terrain that they belong to.

const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const zlib = require('node:zlib')
const { UserError } = require('../engine/errors')

const FORMAT = 1
const RECORD = 'terrain.json'

/**
 * @typedef {object} Origin What the unchanged terrain is made from.
 * @property {boolean} flat
 * @property {string} seed
 * @property {string | null} source The folder of a real world.
 * @property {string | null} fingerprint Of that world's regions.
 *
 * @typedef {Origin & {spawn: import('./draft').Point}} TerrainRecord
 */

/** A kill at any moment leaves the old file or the new one. @param {string} file @param {Buffer | string} content */
function writeWhole(file, content, flush = true) {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(`${file}.part`, content, { flush })
    fs.renameSync(`${file}.part`, file)
  } catch (error) {
    throw new UserError(`Cannot save ${file} (${error}); free some space or choose a folder that you can write to.`)
  }
}

class ChunkStore {
  /** @param {string | null} saveDir null keeps chunks in a temporary folder until `close` */
  constructor(saveDir) {
    this.lasting = saveDir !== null
    this.folder = saveDir
    this.close = this.close.bind(this)
  }

  /** @returns {TerrainRecord | null} null for a new save */
  readRecord() {
    if (this.folder === null) return null
    const file = path.join(this.folder, RECORD)
    if (!fs.existsSync(file) && !fs.existsSync(path.join(this.folder, 'chunks'))) return null
    const remedy = `restore it from a backup, or move ${this.folder} away to start afresh`
    let record
    try {
      record = JSON.parse(fs.readFileSync(file, 'utf8'))
    } catch {
      throw new UserError(`${file} is missing or damaged; ${remedy}.`)
    }
    if (record?.format > FORMAT) {
      throw new UserError(`${file} has save format ${record.format}, and this Crofter reads ${FORMAT}; upgrade it.`)
    }
    const spawn = [record?.spawn?.x, record?.spawn?.y, record?.spawn?.z]
    if (record?.format !== FORMAT || typeof record.seed !== 'string' || !spawn.every(Number.isFinite)) {
      throw new UserError(`${file} is damaged; ${remedy}.`)
    }
    return record
  }

  /** @param {TerrainRecord} record */
  writeRecord(record) {
    if (this.folder === null) return
    writeWhole(path.join(this.folder, RECORD), `${JSON.stringify({ format: FORMAT, ...record }, null, 2)}\n`)
  }

  /** @param {number} chunkX @param {number} chunkZ @returns {import('./column').ColumnDump | null} */
  read(chunkX, chunkZ) {
    if (this.folder === null) return null
    const file = chunkFile(this.folder, chunkX, chunkZ)
    if (!fs.existsSync(file)) return null
    try {
      const content = zlib.gunzipSync(fs.readFileSync(file))
      const split = content.indexOf('\n')
      return { blockEntities: JSON.parse(content.toString('utf8', 0, split)), sections: content.subarray(split + 1) }
    } catch {
      throw new UserError(`${file} is damaged; restore it from a backup, or delete it to have that chunk made anew.`)
    }
  }

  /** @param {number} chunkX @param {number} chunkZ @param {import('./column').ColumnDump} dump */
  write(chunkX, chunkZ, { sections, blockEntities }) {
    if (this.folder === null) {
      this.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'crofter-chunks-'))
      process.once('exit', this.close)
    }
    const content = Buffer.concat([Buffer.from(`${JSON.stringify(blockEntities)}\n`), sections])
    writeWhole(chunkFile(this.folder, chunkX, chunkZ), zlib.gzipSync(content, { level: 1 }), this.lasting)
  }

  close() {
    if (this.lasting || this.folder === null) return
    fs.rmSync(this.folder, { recursive: true, force: true })
    this.folder = null
    process.off('exit', this.close)
  }
}

/** @param {string} folder @param {number} chunkX @param {number} chunkZ */
function chunkFile(folder, chunkX, chunkZ) {
  return path.join(folder, 'chunks', `${chunkX}.${chunkZ}.gz`)
}

module.exports = { ChunkStore }
