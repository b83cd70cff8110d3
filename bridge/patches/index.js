// Every change to a library's behaviour or data. Require this before the libraries; each file names what would retire it.
require('./deferring').deferUnusedModules()
require('./codecs').compileOnDemand()
require('./harvest_tools').mendHarvestTools()
require('./holders').mendHolders()
require('./layouts').mendLayouts()
require('./releases').addReleases()

/** The registry that a bot has at a version, for scripts that join no server. @param {string} version */
function registryOf(version) {
  return require('prismarine-registry')(version)
}

module.exports = { registryOf }
