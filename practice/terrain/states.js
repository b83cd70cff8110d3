// Block state ids from a name and properties.

/** @typedef {(name: string, properties?: Record<string, string | number | boolean>) => number} StateOf */

/**
 * Properties that are left out, or that this version does not know, take the block's default.
 * @param {import('./draft').Registry} registry
 * @returns {StateOf}
 */
function stateLookup(registry) {
  return (name, properties = {}) => {
    const { defaultState, minStateId = 0, states = [] } = registry.blocksByName[name]
    let id = defaultState
    let stride = 1
    for (const state of states.toReversed()) {
      const values = state.type === 'bool' ? ['true', 'false'] : (state.values ?? [])
      const wanted = values.indexOf(String(properties[state.name]))
      const usual = Math.floor((defaultState - minStateId) / stride) % state.num_values
      if (wanted >= 0) id += (wanted - usual) * stride
      stride *= state.num_values
    }
    return id
  }
}

module.exports = { stateLookup }
