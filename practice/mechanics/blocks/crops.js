// Wheat, carrots, potatoes and beetroot grow on farmland in the light: fastest in rows, on wet ground.
/** @import { Vec3 } from 'vec3' */
/** @import { World } from '../../engine/world' */
const { needsSupport } = require('../../engine/block-rules')
const { hasLight } = require('./growing-light')

/** The age at which each is ripe. @type {Record<string, number>} */
const RIPE = { wheat: 7, carrots: 7, potatoes: 7, beetroots: 3 }
const CROPS = Object.keys(RIPE)
const LIGHT_TO_LIVE = 8
const OFFSETS = [-1, 0, 1]

/** @param {World} world */
exports.server = (world) => {
  const { blocks, random } = world

  /** The chance that a random tick makes it grow. @param {Vec3} cell @param {string} crop */
  function growthChance({ x, y, z }, crop) {
    let points = 1
    const kin = { x: false, z: false, diagonal: false }
    for (const dx of OFFSETS) {
      for (const dz of OFFSETS) {
        const ground = blocks.at(x + dx, y - 1, z + dz)
        if (ground.name === 'farmland') points += (ground.properties.moisture ? 3 : 1) / (dx || dz ? 4 : 1)
        if ((dx || dz) && blocks.at(x + dx, y, z + dz).name === crop) kin[dx && dz ? 'diagonal' : dx ? 'x' : 'z'] = true
      }
    }
    if (kin.diagonal || (kin.x && kin.z)) points /= 2
    return (crop === 'beetroots' ? 2 / 3 : 1) / (Math.floor(25 / points) + 1)
  }

  needsSupport(
    blocks,
    CROPS,
    (cell) => blocks.beside(cell, 'down').name === 'farmland' && hasLight(world, cell, LIGHT_TO_LIVE),
  )
  blocks.define(CROPS, {
    randomTick(cell, state) {
      const age = Number(state.properties.age)
      if (age === RIPE[state.name] || random() >= growthChance(cell, state.name)) return
      if (hasLight(world, cell)) blocks.set(cell, state.with({ age: age + 1 }), 'nature', { quiet: true })
    },
    fertilise(cell, state, by) {
      const age = Number(state.properties.age)
      const stages = Math.floor((2 + Math.floor(random() * 4)) / (state.name === 'beetroots' ? 3 : 1))
      blocks.set(cell, state.with({ age: Math.min(age + stages, RIPE[state.name]) }), by)
      return age < RIPE[state.name]
    },
  })
}
