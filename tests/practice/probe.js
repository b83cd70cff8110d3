// Opens terrain with no server around it, does what the JSON on standard input asks, and prints what it finds.

const fs = require('node:fs')
const zlib = require('node:zlib')
const registry = require('prismarine-registry')('1.21.4')
const Block = require('prismarine-block')(registry)
const { openTerrain } = require('../../practice/terrain')

const inChunk = ([x, y, z]) => ({ x: x & 15, y, z: z & 15 })

async function edit(terrain, { at, name }) {
  const column = await terrain.load(at[0] >> 4, at[2] >> 4)
  column.setBlockStateId(inChunk(at), registry.blocksByName[name].defaultState)
  await terrain.save(at[0] >> 4, at[2] >> 4, column)
}

async function probe({ options, edits = [], chunks = [], aroundSpawn = false, lights = [], dieWhileSaving = false }) {
  const terrain = await openTerrain({ registry, ...options })
  if (dieWhileSaving) {
    const write = fs.writeFileSync
    fs.writeFileSync = (file, content) => {
      write(file, content.subarray(0, content.length >> 1))
      process.kill(process.pid, 'SIGKILL')
    }
  }
  for (const change of edits) await edit(terrain, change)

  const found = { spawn: terrain.spawn, chunks: [], states: {}, solid: [], lights: [] }
  for (const [x, z] of aroundSpawn ? [[terrain.spawn.x >> 4, terrain.spawn.z >> 4]] : chunks) {
    const column = await terrain.load(x, z)
    const ids = new Uint16Array(384 * 256)
    for (let i = 0; i < ids.length; i++) ids[i] = column.sections[i >> 12].data.get(i & 4095)
    for (const id of new Set(ids)) {
      const block = Block.fromStateId(id, 0)
      if (!found.states[id] && block.boundingBox === 'block') found.solid.push(id)
      found.states[id] = { ...block.getProperties(), name: block.name }
    }
    found.chunks.push({ x, z, ids: zlib.deflateSync(ids, { level: 1 }).toString('base64') })
  }
  for (const at of lights) {
    const column = await terrain.load(at[0] >> 4, at[2] >> 4)
    found.lights.push({ sky: column.getSkyLight(inChunk(at)), block: column.getBlockLight(inChunk(at)) })
  }
  await terrain.close()
  return found
}

probe(JSON.parse(fs.readFileSync(0, 'utf8')))
  .catch((error) => {
    if (!error.userFacing) throw error
    return { error: error.message }
  })
  .then((found) => console.log(JSON.stringify(found)))
