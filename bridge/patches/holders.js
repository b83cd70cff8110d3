// A value that is given in full, and not by its number in a registry, begins with a zero byte. minecraft-protocol skips
// that byte in a buffer that is not cleared, so a click on an item with such a value could be garbled.
// Retired by a minecraft-protocol that writes the byte; there is no upstream report.

/** Call it before any packet is written. */
function mendHolders() {
  const { Write } = require('minecraft-protocol/src/datatypes/compiler-minecraft')
  const [kind, sourceOf] = Write.registryEntryHolder
  /** @param {unknown[]} given */
  const fixed = (...given) => sourceOf(...given).replace('offset += 1', 'buffer[offset++] = 0')
  Write.registryEntryHolder = [kind, fixed]
}

module.exports = { mendHolders }
