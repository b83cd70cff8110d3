/** @import { Text } from './types' */
const nbt = require('prismarine-nbt')
const { registry } = require('./registry')

/** Java writes an emoji in NBT as two halves, which prismarine-nbt cannot, and plain UTF-8 disconnects a real client.
 * Six replacement characters are what Mineflayer makes of a real server's. @param {string} text */
const nbtSafe = (text) => text.replace(/[\u{10000}-\u{10ffff}]/gu, '\ufffd'.repeat(6))

/** @param {Text} text @returns {Record<string, object>} */
function fields(text) {
  /** @param {string | boolean | Text[]} value */
  const tag = (value) => {
    if (Array.isArray(value)) return { type: 'list', value: { type: 'compound', value: value.map(fields) } }
    return typeof value === 'string'
      ? { type: 'string', value: nbtSafe(value) }
      : { type: 'byte', value: Number(value) }
  }
  const component = typeof text === 'string' ? { text } : text
  return Object.fromEntries(Object.entries(component).map(([key, value]) => [key, tag(value)]))
}

/** A component as packets carry it. @param {Text} text */
function toNbt(text) {
  return { type: 'compound', name: '', value: fields(text) }
}

/** @param {any} tag @returns {Text} */
function fromNbt(tag) {
  return nbt.simplify(tag)
}

/** What an English client shows. @param {Text} text @returns {string} */
function plain(text) {
  if (typeof text === 'string') return text
  let next = 0
  const own = text.translate
    ? (registry.language[text.translate] ?? text.translate).replace(/%(?:(\d)\$)?s/g, (_, place) =>
        plain(text.with?.[place ? place - 1 : next++] ?? ''),
      )
    : (text.text ?? '')
  return own + (text.extra ?? []).map(plain).join('')
}

module.exports = { fromNbt, nbtSafe, plain, toNbt }
