/** A fault in what the user pointed us at. Its message names the cause and the remedy. */
class TerrainError extends Error {
  userFacing = true
}

module.exports = { TerrainError }
