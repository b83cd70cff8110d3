// Recognises a world folder of Java Edition, and reads what its level.dat says.

const fs = require('node:fs')
const path = require('node:path')
const zlib = require('node:zlib')
const nbt = require('prismarine-nbt')
const { UserError } = require('../../engine/errors')
const { listRegions } = require('./region')

/** The data version of 1.18. */
const OLDEST_DATA_VERSION = 2860
/** The overworld moved in 26.1. */
const REGION_FOLDERS = ['dimensions/minecraft/overworld/region', 'region']

/** @param {string} folder */
function tooOld(folder) {
  return new UserError(
    `${folder} was saved before Minecraft 1.18; upgrade a copy with "Optimize World" in 1.18 or later, and use that.`,
  )
}

/** @param {string} folder @returns {ReturnType<typeof listRegions>} */
function findRegions(folder) {
  if (!fs.existsSync(folder) || !fs.statSync(folder).isDirectory()) {
    throw new UserError(`${folder} is not a folder; give the folder of a world, which holds level.dat and region/.`)
  }
  for (const place of REGION_FOLDERS.map((name) => path.join(folder, name))) {
    if (!fs.existsSync(place)) continue
    try {
      const regions = listRegions(place)
      if (regions.size > 0) return regions
    } catch (error) {
      throw new UserError(`Cannot list ${place} (${error}); check that it is a folder that you may read.`)
    }
  }
  if (fs.existsSync(path.join(folder, 'db'))) {
    throw new UserError(`${folder} is a Bedrock Edition world; convert it to Java Edition 1.18 or later first.`)
  }
  throw new UserError(`${folder} is not a Minecraft world; give the folder that holds level.dat and region/*.mca.`)
}

/** @param {string} folder @returns {{x: number, z: number} | null} the world's spawn, if it has a level.dat */
function readSpawn(folder) {
  const file = path.join(folder, 'level.dat')
  if (!fs.existsSync(file)) return null
  let level
  try {
    level = nbt.simplify(nbt.parseUncompressed(zlib.gunzipSync(fs.readFileSync(file)))).Data
  } catch {
    level = null
  }
  if (!level) throw new UserError(`${file} is damaged; put level.dat_old in its place, or leave it out of the copy.`)
  if (!(level.DataVersion >= OLDEST_DATA_VERSION)) throw tooOld(folder)
  const [x, , z] = level.spawn?.pos ?? [level.SpawnX, level.SpawnY, level.SpawnZ]
  return Number.isFinite(x) && Number.isFinite(z) ? { x, z } : null
}

module.exports = { OLDEST_DATA_VERSION, findRegions, readSpawn, tooOld }
