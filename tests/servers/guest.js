// A player who stands still and talks; see guest.py. It sends what the game's client would, so the server judges it too.
require('../../bridge/patches')
const protocol = require('minecraft-protocol')
const { report, serve } = require('../body/serve')

const TICK_MS = 50
const POSITION_EVERY = 20

let client
let place

function tick(count) {
  if (count % POSITION_EVERY === 0) client.write('position', { ...place, flags: { onGround: true } })
  client.write('tick_end', {})
  setTimeout(tick, TICK_MS, count + 1)
}

function followTeleport({ x, y, z, teleportId }) {
  place = { x, y, z }
  client.write('teleport_confirm', { teleportId })
  client.write('position_look', { ...place, yaw: 0, pitch: 0, flags: { onGround: false } })
}

function reportLines() {
  const names = new Map()
  client.on('player_info', ({ data }) => {
    for (const { uuid, player } of data) if (player) names.set(uuid, player.name)
  })
  let whisper
  client.on('registry_data', ({ id, entries }) => {
    if (id === 'minecraft:chat_type') whisper = entries.findIndex(({ key }) => key === 'minecraft:msg_command_incoming')
  })
  client.on('playerChat', ({ sender, plainMessage, type }) => {
    report('line', { sender: names.get(sender), text: plainMessage, whispered: type.chatType === whisper })
  })
}

serve({
  async join({ name, port, version }) {
    client = protocol.createClient({ host: '127.0.0.1', port, username: name, version, auth: 'offline' })
    client.on('position', followTeleport)
    client.on('chunk_batch_finished', () => client.write('chunk_batch_received', { chunksPerTick: 9 }))
    reportLines()
    await new Promise((resolve, reject) => {
      client.once('position', resolve).on('error', reject)
      client.once('end', (reason) => reject(new Error(`The guest could not join: ${reason}`)))
    })
    client.write('player_loaded', {})
    tick(1)
  },
  say: ({ text }) => client.chat(text),
  send({ packets }) {
    for (const [name, params, extra = ''] of packets) {
      client.writeRaw(
        Buffer.concat([client.serializer.createPacketBuffer({ name, params }), Buffer.from(extra, 'hex')]),
      )
    }
  },
})
