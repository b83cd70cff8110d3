// ProtoDef compiles a reader, a writer and a sizer for every type of every state, of which a session uses a small part.
// Compiling each at its first use takes a quarter off Node's processor time until the bot has joined.
// Retired by a ProtoDef that compiles on demand; nobody has asked https://github.com/ProtoDef-io/node-protodef for that.
const { ProtoDefCompiler } = require('protodef').Compiler

/** One type's source, as ProtoDef's own `generate` writes it. @param {any} compiler @param {string} type */
function sourceOf(compiler, type) {
  if (compiler.context[type]) return compiler.context[type]
  if (compiler.types[type] === 'native') return `native.${type}`
  compiler.scopeStack = [{}]
  const source = compiler.compileType(compiler.types[type])
  if (source.startsWith('ctx')) return `function () { return ${source}(...arguments) }`
  return Number.isNaN(Number(source)) ? source : compiler.wrapCode(`return ${source}`)
}

/** The compiler's functions by type. @param {any} compiler */
function onDemand(compiler) {
  const functions = {}
  /** @param {string} type @param {unknown} value */
  const settle = (type, value) => Object.defineProperty(functions, type, { value, writable: true })
  for (const type of new Set([...Object.keys(compiler.context), ...Object.keys(compiler.types)])) {
    Object.defineProperty(functions, type, {
      configurable: true,
      get() {
        const value = compiler.compile(`() => (ctx) => (${sourceOf(compiler, type)})`)(functions)
        settle(type, value)
        return value
      },
      set: (value) => settle(type, value),
    })
  }
  return functions
}

/** Call it before minecraft-protocol is loaded. */
function compileOnDemand() {
  const Compiled = /** @type {any} */ (new ProtoDefCompiler().compileProtoDefSync().constructor)
  ProtoDefCompiler.prototype.compileProtoDefSync = function () {
    return new Compiled(onDemand(this.sizeOfCompiler), onDemand(this.writeCompiler), onDemand(this.readCompiler))
  }
}

module.exports = { compileOnDemand }
