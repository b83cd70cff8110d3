// The renderer's process: JSON lines on its standard streams, and one page in headless Chromium, served on loopback.
const { randomUUID } = require('node:crypto')
const { once } = require('node:events')
const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')
const readline = require('node:readline')
const { launch } = require('puppeteer-core')
const { mesh } = require('./meshing')
const { ASSETS } = require('./models')

const VIEWER = path.dirname(require.resolve('prismarine-viewer/package.json'))
const SECRET_PATH = `/${randomUUID()}/`
const FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // Chromium will not start its sandbox as root.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
]

/** @type {Uint8Array} */
let corners = new Uint8Array()
/** @type {Promise<import('puppeteer-core').Browser> | undefined} */
let browser
/** @type {Promise<import('puppeteer-core').Page> | undefined} */
let opening

/** The viewer's entity models are CommonJS, and this gives them what they require. */
function entityScript() {
  const [code, models] = ['Entity.js', 'entities.json'].map((name) =>
    fs.readFileSync(path.join(VIEWER, 'viewer/lib/entity', name), 'utf8'),
  )
  const required = `const require = (name) => (name.endsWith('.json') ? ${models} : window)`
  return `{ const module = {}; ${required}\n${code}\nwindow.Entity = module.exports }`
}

/** @param {string} name @returns {string | Uint8Array} */
function asset(name) {
  if (name === 'corners') return corners
  if (name === '') return ['three', 'draw', 'entity'].map((each) => `<script src="${each}.js"></script>`).join('')
  if (name === 'entity.js') return entityScript()
  if (name === 'three.js') return fs.readFileSync(require.resolve('three/build/three.min.js'))
  if (name === 'draw.js') return fs.readFileSync(path.join(__dirname, name))
  if (name === 'blocks.png') return fs.readFileSync(path.join(VIEWER, `public/textures/${ASSETS}.png`))
  if (/^textures\/1\.16\.4\/[\w/]+\.png$/.test(name)) return fs.readFileSync(path.join(VIEWER, 'public', name))
  throw new Error(`there is no ${name}`)
}

/** @param {string} chromium */
async function openPage(chromium) {
  const server = http.createServer(({ url = '' }, response) => {
    try {
      if (!url.startsWith(SECRET_PATH)) throw new Error('not ours')
      const content = asset(url.slice(SECRET_PATH.length))
      response.writeHead(200, url === SECRET_PATH ? { 'Content-Type': 'text/html' } : {}).end(content)
    } catch {
      response.writeHead(404).end()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  // Over a pipe, Chromium opens no debugging port, and exits when this process does.
  browser = launch({ executablePath: chromium, pipe: true, args: FLAGS, timeout: 0 })
  const [page] = await (await browser).pages()
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  await page.goto(`http://127.0.0.1:${port}${SECRET_PATH}`, { timeout: 0 })
  if (!(await page.evaluate('Boolean(window.draw)'))) throw new Error('this Chromium has no WebGL')
  return page
}

/** @param {{chromium: string, scenery: import('./scenery').Scenery}} request */
async function render({ chromium, scenery }) {
  opening ??= openPage(chromium)
  const page = await opening
  const meshed = mesh(scenery)
  corners = new Uint8Array(meshed.corners.buffer)
  const { palette, sections, ...frame } = scenery
  return page.evaluate((shown) => /** @type {any} */ (window).draw(shown), { ...frame, solidQuads: meshed.solidQuads })
}

readline
  .createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const request = JSON.parse(line)
    const reply = await render(request).then(
      (result) => ({ result }),
      (error) => ({ error: String(error.message) }),
    )
    process.stdout.write(`${JSON.stringify({ id: request.id, ...reply })}\n`)
  })
  .on('close', async () => {
    // Closing it also deletes its temporary profile.
    const closed = browser?.then((open) => open.close()).catch(() => {})
    // One that hangs is killed by Puppeteer as this process exits.
    await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, 1000))])
    process.exit(0)
  })
