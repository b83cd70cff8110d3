// The handlers of the operations that Python sends. Each is declared there as a class (see crofter/body/operations.py),
// from which .ci/lint writes the types in `Op`.
const { readdirSync } = require('node:fs')
const path = require('node:path')

/** @type {Map<string, Function>} */
const handlers = new Map()

/**
 * A query or a command is called with `(bot, args, session)`, and work with `(work, args)`.
 * @template {keyof Op.Handlers} Name @param {Name} name @param {Op.Handlers[Name]} handler
 */
function handle(name, handler) {
  if (handlers.has(name)) throw new Error(`${name} has two handlers`)
  handlers.set(name, handler)
}

/** @param {string} name */
function handlerOf(name) {
  if (!handlers.has(name)) loadHandlers()
  const handler = handlers.get(name)
  if (!handler) throw new Error(`no file in bridge/ calls handle('${name}', …)`)
  return handler
}

/**
 * Loads every file in the bridge's folders, so that a new one need not be listed. Returns the names that are handled.
 * @param {string[]} [later] Folders that wait until a handler is missing.
 */
function loadHandlers(later = []) {
  const bridge = path.dirname(__dirname)
  for (const folder of readdirSync(bridge, { withFileTypes: true })) {
    if (!folder.isDirectory() || ['patches', 'node_modules', ...later].includes(folder.name)) continue
    for (const file of readdirSync(path.join(bridge, folder.name), { recursive: true, encoding: 'utf8' })) {
      if (file.endsWith('.js')) require(path.join(bridge, folder.name, file))
    }
  }
  return [...handlers.keys()]
}

module.exports = { handle, handlerOf, loadHandlers }
