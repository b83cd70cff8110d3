const fs = require('node:fs')
const path = require('node:path')
const { UserError } = require('./errors')

const FORMAT = 1

/** Everything that is saved apart from the blocks themselves: one JSON file, in named sections. */
class Store {
  /** @type {Record<string, object>} */
  #sections = {}

  /** @param {string | null} folder */
  constructor(folder) {
    this.file = folder && path.join(folder, 'practice.json')
    if (!this.file || !fs.existsSync(this.file)) return
    try {
      this.#sections = JSON.parse(fs.readFileSync(this.file, 'utf8'))
      if (this.#sections?.constructor !== Object) throw new Error('it holds no object')
    } catch (error) {
      const cause = /** @type {Error} */ (error).message
      throw new UserError(`${this.file} cannot be read (${cause}); restore it, or delete it to keep only the blocks.`)
    }
    if (Number(this.#sections.format ?? FORMAT) > FORMAT) {
      throw new UserError(`${this.file} was written by a newer Crofter; upgrade, or restore a backup.`)
    }
  }

  /** Plain JSON that is changed in place. @template {object} State @param {string} name @param {() => State} create */
  section(name, create) {
    this.#sections[name] ??= create()
    return /** @type {State} */ (this.#sections[name])
  }

  /** @param {Record<string, object>} fresh sections to write in place of the stored ones */
  write(fresh) {
    if (!this.file) return
    fs.mkdirSync(path.dirname(this.file), { recursive: true })
    fs.writeFileSync(`${this.file}.partial`, JSON.stringify({ format: FORMAT, ...this.#sections, ...fresh }), {
      flush: true,
    })
    fs.renameSync(`${this.file}.partial`, this.file)
  }
}

module.exports = { Store }
