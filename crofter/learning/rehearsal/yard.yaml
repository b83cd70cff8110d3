# The scene for a rehearsal with no server and no scene of its own: a little of what most chores need.
inventory:
  {stone_pickaxe: 1, stone_axe: 1, stone_shovel: 1, stone_hoe: 1, stone_sword: 1, shears: 1, bucket: 1, torch: 32,
   bread: 16, coal: 16, dirt: 64, cobblestone: 128, oak_planks: 128, oak_sapling: 8, wheat_seeds: 32, wheat: 16,
   bone_meal: 16, white_wool: 3}
trees: [[-8, 64, -8], [-14, 64, -2], [-2, 64, -14], [-15, 64, -13]]
blocks:
  - {block: sand, at: [6, 62, -12], to: [11, 63, -7]}
  - {block: gravel, at: [13, 63, -12], to: [15, 63, -7]}
  - {block: stone, at: [14, 64, -3], to: [19, 65, 3]}
  - {block: coal_ore, at: [14, 64, -2], to: [14, 65, -1]}
  - {block: iron_ore, at: [14, 64, 1], to: [14, 65, 2]}
  - {block: water, at: [-10, 63, 8], to: [-9, 63, 9]}
  - {block: farmland, at: [-8, 63, 7], to: [-6, 63, 9], properties: {moisture: 7}, own: true}
  - {block: wheat, at: [-8, 64, 7], to: [-6, 64, 9], properties: {age: 7}, own: true}
  - {block: chest, at: [0, 64, 7], own: true, holds: {cobblestone: 32, stick: 16, iron_ingot: 8}}
  - {block: chest, at: [2, 64, 7], own: true, holds: {cobblestone: 8, apple: 4}}
animals:
  - {kind: cow, at: [10, 64, 14]}
  - {kind: cow, at: [12, 64, 15]}
  - {kind: cow, at: [13, 64, 12]}
  - {kind: sheep, at: [-4, 64, 17]}
  - {kind: sheep, at: [-1, 64, 18]}
  - {kind: sheep, at: [2, 64, 17]}
players: {Player: [5, 64, 2]}
