// From 1.19.3 minecraft-protocol sends the chat key only to the first server and never renews it, loses count of the
// lines that it has seen at a proxy's switch, a deleted line or an unsigned command, and adds up their checksum in the
// wrong order. So connection/chat_signing.js does that work, with two of the library's private helpers.
// Retired when all of that is fixed. The checksum is node-minecraft-protocol's pull request 1521 and Mineflayer's issue
// 3838; no report of the rest was found.
const { computeChatChecksum } = /** @type {any} */ (require)('minecraft-protocol/src/datatypes/checksums')
const { concat } = /** @type {any} */ (require)('minecraft-protocol/src/transforms/binaryStream')

/**
 * Stops the library from sending keys and acknowledgements. Call it at `playerJoin`, when it has set up its chat.
 * @param {any} client @returns {import('../connection/account').ChatKey | undefined} The key that it would have used.
 */
function takeOverSigning(client) {
  const key = client.profileKeys
  client.profileKeys = undefined
  client._lastSeenMessages = { push: () => false, map: () => client._lastSeenMessages }
  return key
}

module.exports = { computeChatChecksum, concat, takeOverSigning }
