declare module 'prismarine-viewer/viewer/lib/models' {
  export function getSectionGeometry(x: number, y: number, z: number, world: object, models: object): object
}
