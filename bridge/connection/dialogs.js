// Dialogs (1.21.6 and later), of which Mineflayer knows nothing. Python decides whether and how to answer one.
const nbt = require('prismarine-nbt')
const { handle } = require('../runtime/operations')
const { readable } = require('./disconnect')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {{action?: {id?: string, template?: string}}} Button */
/**
 * @typedef {object} Dialog
 * @property {unknown} [title]
 * @property {{key: string}[]} [inputs]
 * @property {Button[]} [actions]
 * @property {Button} [action]
 * @property {Button} [yes]
 */

/** @param {Bot} bot @param {import('../runtime/session').Emit} emit */
function reportDialogs(bot, emit) {
  bot._client.on('show_dialog', (packet) => {
    // In play it may also be the number of a dialog in a registry, which login plugins do not use.
    const tag = packet.dialog.data ?? packet.dialog
    /** @type {Dialog} */
    const dialog = tag.type ? nbt.simplify(tag) : {}
    const actions = [dialog.actions, dialog.action, dialog.yes].flat().map((button) => button?.action)
    emit('dialog', {
      title: readable(bot, JSON.stringify(dialog.title ?? '')),
      inputs: [dialog.inputs ?? []].flat().map((input) => String(input.key)),
      clicks: actions.flatMap((action) => action?.id ?? []),
      commands: actions.flatMap((action) => action?.template ?? []),
    })
  })
}

/** @param {Bot} bot @param {Op.SubmitDialogCommand} request */
function submitDialog(bot, { click, values }) {
  const client = bot._client
  const { serializer } = /** @type {any} */ (client)
  const fields = nbt.comp(Object.fromEntries(Object.entries(values).map(([key, value]) => [key, nbt.string(value)])))
  const params = { id: click, nbt: serializer.proto.createPacketBuffer('anonymousNbt', fields) }
  client.writeRaw(serializer.createPacketBuffer({ name: 'custom_click_action', params }))
}

handle('SubmitDialogCommand', submitDialog)

module.exports = { reportDialogs }
