/** @import { Text } from './types' */
const nbt = require('prismarine-nbt')
const { registry } = require('./registry')

/** @param {Text} text @returns {Record<string, object>} */
function fields(text) {
  /** @param {string | boolean | Text[]} value */
  const tag = (value) => {
    if (Array.isArray(value)) return { type: 'list', value: { type: 'compound', value: value.map(fields) } }
    return typeof value === 'string' ? { type: 'string', value } : { type: 'byte', value: Number(value) }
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

module.exports = { fromNbt, plain, toNbt }
