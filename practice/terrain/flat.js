// Level ground for scenes: bedrock, stone, three layers of dirt, and grass at y=63.

const { MIN_Y, emptyDraft, indexOf } = require('./draft')

const GRASS_Y = 63

/** @param {import('./draft').Registry} registry @returns {import('./draft').Land} */
function flatLand(registry) {
  const draft = emptyDraft()
  const bottoms = { bedrock: MIN_Y, stone: MIN_Y + 1, dirt: GRASS_Y - 3, grass_block: GRASS_Y }
  for (const [name, y] of Object.entries(bottoms)) {
    draft.blocks.fill(registry.blocksByName[name].defaultState, indexOf(0, y, 0), indexOf(0, GRASS_Y + 1, 0))
  }
  draft.biomes.fill(registry.biomesByName.plains.id)
  return {
    findSpawn: () => ({ x: 0, y: GRASS_Y + 1, z: 0 }),
    draft: () => ({ ...draft, blocks: draft.blocks.slice(), blockEntities: {} }),
  }
}

module.exports = { flatLand }
