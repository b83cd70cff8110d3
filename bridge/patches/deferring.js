// Two parts of Mineflayer's libraries take a sixth of Node's time until the bot has joined, and most sessions use neither.
// Retired by a minecraft-protocol and a ProtoDef that load them when needed; there is no upstream report.
const Module = require('node:module')

/** Gives everybody who requires `name` a stand-in, and returns what loads the real module.
 * @param {string} name @param {unknown} standIn @returns {() => any} */
function replace(name, standIn) {
  const path = require.resolve(name)
  require.cache[path] = Object.assign(new Module(path), { exports: standIn, loaded: true })
  return () => {
    if (require.cache[path]?.exports === standIn) delete require.cache[path]
    return require(path)
  }
}

/** Call it before any of the libraries is loaded. */
function deferUnusedModules() {
  const signIn = replace(
    'minecraft-protocol/src/client/microsoftAuth',
    new Proxy({}, { get: (_, key) => signIn()[key] }),
  )
  // It checks only the schemas that the libraries themselves ship, never what a server sends.
  replace(
    'protodef-validator',
    class {
      addType() {}
      validateType() {}
      validateProtocol() {}
    },
  )
}

module.exports = { deferUnusedModules }
