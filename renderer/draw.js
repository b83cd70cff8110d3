// Runs in Chromium. It draws one frame each time `draw` is called, and never otherwise.

/** @typedef {import('./scenery').Frame} Frame */

/** `Entity` is prismarine-viewer's. @type {{THREE: any, Entity: any, draw: typeof draw, loadTexture: typeof loadTexture}} */
const globals = /** @type {any} */ (window)
const three = globals.THREE
const [WIDTH, HEIGHT] = [768, 480]

const renderer = new three.WebGLRenderer({ antialias: false })
renderer.setSize(WIDTH, HEIGHT)
/** @type {Map<string, Promise<any>>} */
const textures = new Map()
/** @type {Promise<unknown>[]} */
let loading = []

/** @param {string} path @param {(texture: any) => void} use */
function loadTexture(path, use) {
  const texture = textures.get(path) ?? new three.TextureLoader().loadAsync(path)
  textures.set(path, texture)
  loading.push(texture.then(use))
}

const solid = new three.MeshBasicMaterial({ vertexColors: true, transparent: true, alphaTest: 0.1 })
const liquid = new three.MeshBasicMaterial({ vertexColors: true, transparent: true, side: three.DoubleSide })
loadTexture('blocks.png', (texture) => {
  Object.assign(texture, { magFilter: three.NearestFilter, minFilter: three.NearestFilter, flipY: false })
  solid.map = texture
  liquid.map = texture
})

/** @param {Float32Array} corners @param {number} solidQuads */
function ground(corners, solidQuads) {
  const buffer = new three.InterleavedBuffer(corners, 8)
  const geometry = new three.BufferGeometry()
  geometry.setAttribute('position', new three.InterleavedBufferAttribute(buffer, 3, 0))
  geometry.setAttribute('uv', new three.InterleavedBufferAttribute(buffer, 2, 3))
  geometry.setAttribute('color', new three.InterleavedBufferAttribute(buffer, 3, 5))
  const order = [0, 1, 2, 2, 1, 3]
  const indices = new Uint32Array((corners.length / 32) * 6).map((_, at) => 4 * Math.floor(at / 6) + order[at % 6])
  geometry.setIndex(new three.BufferAttribute(indices, 1))
  geometry.addGroup(0, 6 * solidQuads, 0)
  geometry.addGroup(6 * solidQuads, indices.length - 6 * solidQuads, 1)
  return Object.assign(new three.Mesh(geometry, [solid, liquid]), { frustumCulled: false, renderOrder: 1 })
}

/** One of each kind is made and kept, as a new material is slow to make in a software renderer. @type {Map<string, any[]>} */
const models = new Map()

/** @param {import('./scenery').SeenEntity} entity @param {Set<unknown>} inScene */
function modelFor({ name = '', width, height }, inScene) {
  const made = models.get(name) ?? []
  models.set(name, made)
  const spare = made.find((model) => !inScene.has(model))
  if (spare) return spare
  try {
    made.push(new globals.Entity('1.16.4', name).mesh)
  } catch {
    // Dropped items, and mobs that are newer than the viewer's models.
    const box = new three.BoxGeometry(width, height, width).translate(0, height / 2, 0)
    made.push(new three.Mesh(box, new three.MeshLambertMaterial({ color: 0x9a8f80 })))
  }
  return made.at(-1)
}

/** @param {Frame} frame */
function skyOf({ dimension, under, is_day }) {
  if (dimension.endsWith('nether')) return '#3a1210'
  if (under === 'water') return '#24479a'
  if (under === 'cave' || dimension.endsWith('end')) return '#0d0d12'
  return is_day ? '#a9cbff' : '#141c38'
}

/** @param {CanvasRenderingContext2D} context @param {Frame} frame @param {any} camera */
function nameTags(context, { entities, camera: { eye } }, camera) {
  Object.assign(context, { font: '14px sans-serif', textAlign: 'center', textBaseline: 'middle' })
  for (const { username, position, height } of entities) {
    const tag = new three.Vector3().subVectors(position, eye)
    tag.setY(tag.y + height + 0.3).project(camera)
    if (!username || Math.abs(tag.z) > 1) continue
    const [x, y, width] = [
      ((1 + tag.x) * WIDTH) / 2,
      ((1 - tag.y) * HEIGHT) / 2 - 9,
      context.measureText(username).width,
    ]
    context.fillStyle = '#0008'
    context.fillRect(x - width / 2 - 4, y - 10, width + 8, 19)
    context.fillStyle = '#fff'
    context.fillText(username, x, y)
  }
}

/** @param {Frame} frame @returns {Promise<string>} A PNG in base 64. */
async function draw(frame) {
  if (renderer.getContext().isContextLost()) throw new Error('Chromium lost its WebGL context')
  const scene = new three.Scene()
  scene.background = new three.Color(skyOf(frame))
  scene.fog = new three.Fog(scene.background, 0.65 * frame.range, 0.9 * frame.range)
  const sun = new three.DirectionalLight(0xffffff, 0.4)
  sun.position.set(1, 2, 0.5)
  const land = ground(new Float32Array(await (await fetch('corners')).arrayBuffer()), frame.solidQuads)
  scene.add(new three.AmbientLight(0xcccccc), sun, land)
  const inScene = new Set()
  for (const entity of frame.entities) {
    const model = modelFor(entity, inScene)
    model.position.subVectors(entity.position, frame.camera.eye)
    model.rotation.y = entity.yaw
    inScene.add(model)
    scene.add(model)
  }
  await Promise.allSettled(loading)
  loading = []
  if (!solid.map) throw new Error('the textures did not load')

  const camera = new three.PerspectiveCamera(70, WIDTH / HEIGHT, 0.1, 2 * frame.range)
  camera.rotation.set(frame.camera.pitch, frame.camera.yaw, 0, 'YXZ')
  renderer.render(scene, camera)
  const picture = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT })
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext('2d', { willReadFrequently: true }))
  context.drawImage(renderer.domElement, 0, 0)
  land.geometry.dispose()
  nameTags(context, frame, camera)
  return picture.toDataURL('image/png').split(',')[1]
}

Object.assign(globals, { draw, loadTexture })
