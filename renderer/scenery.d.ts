// What bridge/senses/view.js says of the surroundings.
export type Point = { x: number; y: number; z: number }
export type SeenEntity = { name?: string; username?: string; position: Point; yaw: number; width: number; height: number }
export type Scenery = {
  camera: { eye: Point; yaw: number; pitch: number }
  range: number
  under: string
  dimension: string
  is_day: boolean
  biome: string
  palette: { name: string; properties: Record<string, unknown>; cube: boolean; transparent: boolean }[]
  sections: (Point & { cells: string })[]
  entities: SeenEntity[]
}
/** All that the browser needs, apart from the corners of the quads. */
export type Frame = Omit<Scenery, 'palette' | 'sections'> & { solidQuads: number }
