# Requests that no shipped skill covers, each with its scene. They are model-written.
# `expect` is the benchmark's own goal, which the drafting model never sees: an easy contract earns nothing.
- name: corner-torches
  request: Mark my plot with a torch on each corner, it goes from 4 64 4 to 10 64 10
  scene: {inventory: {coal: 2, oak_planks: 4}}
  expect:
    - filled: {block: torch, x: 4, y: 64, z: 4}
    - filled: {block: torch, x: 10, y: 64, z: 4}
    - filled: {block: torch, x: 4, y: 64, z: 10}
    - filled: {block: torch, x: 10, y: 64, z: 10}
- name: bridge
  request: Bridge the ditch with cobblestone, two wide, from 6 63 0 to 11 63 1
  scene:
    inventory: {cobblestone: 32}
    blocks: [{block: air, at: [6, 58, -12], to: [11, 63, 12]}]
  expect: [filled: {block: cobblestone, x: 6, y: 63, z: 0, width: 6, depth: 2}]
- name: creeper-hole
  request: A creeper left a hole between 6 62 2 and 8 63 4, please fill it with dirt
  scene:
    inventory: {dirt: 32}
    blocks: [{block: air, at: [6, 63, 2], to: [8, 63, 4]}, {block: air, at: [6, 62, 3], to: [8, 62, 3]}]
  expect: [blocks: {block: dirt, x: 7, y: 62, z: 3, radius: 1, count: 24}]
- name: gravel-path
  request: Swap the grass for a gravel path from 3 63 2 to 10 63 2
  scene: {inventory: {gravel: 12, stone_shovel: 1}}
  expect: [filled: {block: gravel, x: 3, y: 63, z: 2, width: 8}]
- name: glass
  request: Turn some of that sand into 4 glass and keep it in your chest
  scene:
    inventory: {coal: 2, furnace: 1}
    blocks: [{block: sand, at: [7, 63, -9], to: [10, 63, -6]}, {block: chest, at: [-6, 64, 5], own: true}]
  expect: [stored: {item: glass, count: 4}]
- name: bread
  request: Bake 3 bread from the wheat in your chests and put the loaves back in one of them
  scene:
    inventory: {crafting_table: 1}
    blocks:
      - {block: chest, at: [6, 64, 5], own: true, holds: {wheat: 5, cobblestone: 20}}
      - {block: chest, at: [-6, 64, 5], own: true, holds: {wheat: 7}}
  expect: [stored: {item: bread, count: 3}]
- name: bouquet
  request: Could you pick me 2 poppies and a dandelion?
  scene:
    blocks:
      - {block: poppy, at: [8, 64, -6]}
      - {block: poppy, at: [-9, 64, -3]}
      - {block: poppy, at: [12, 64, 7]}
      - {block: dandelion, at: [-5, 64, 10]}
      - {block: dandelion, at: [6, 64, 12]}
  expect:
    - delivered: {item: poppy, count: 2, player: Alex}
    - delivered: {item: dandelion, player: Alex}
- name: milk
  request: Make 2 buckets out of your iron, milk the cow and stock the chest with the milk
  scene:
    inventory: {iron_ingot: 6, oak_planks: 4}
    animals: [{kind: cow, at: [10, 64, -8]}]
    blocks: [{block: chest, at: [-6, 64, 5], own: true}]
  expect: [stored: {item: milk_bucket, count: 2}]
- name: pond
  request: Dig a little 2x2 pond with its corner at 6 63 6 and fill it from the lake
  scene:
    inventory: {bucket: 1, stone_shovel: 1}
    blocks: [{block: water, at: [-14, 63, -4], to: [-9, 63, 2]}]
  expect: [blocks: {block: water, x: 6, y: 63, z: 6, radius: 1, count: 4}]
- name: litter
  request: Tidy up the bones and arrows lying on the lawn, they go in your chest
  scene:
    blocks: [{block: chest, at: [-6, 64, 5], own: true}]
    drops:
      - {item: bone, count: 2, at: [9, 64, -7]}
      - {item: bone, at: [-10, 64, -8]}
      - {item: arrow, count: 3, at: [11, 64, 9]}
  expect: [stored: {item: bone, count: 3}, stored: {item: arrow, count: 3}]
- name: mowing
  request: Mow the lawn between 6 64 -3 and 10 64 1 but leave my cornflower alone
  scene:
    blocks:
      - {block: short_grass, at: [6, 64, -3], to: [10, 64, -2]}
      - {block: fern, at: [7, 64, 1], to: [9, 64, 1]}
      - {block: cornflower, at: [8, 64, -1]}
  expect:
    - dug: {block: short_grass, count: 10}
    - dug: {block: fern, count: 3}
    - filled: {block: cornflower, x: 8, y: 64, z: -1}
- name: armour
  request: There is raw iron in your chest, make yourself a helmet and wear it
  scene:
    inventory: {coal: 2, cobblestone: 8, oak_log: 2}
    blocks: [{block: chest, at: [-6, 64, 5], own: true, holds: {raw_iron: 6}}]
  expect: [gained: {item: iron_helmet}]
- name: paper
  request: Cut your sugar cane so that it grows back, and make 6 paper
  scene:
    inventory: {crafting_table: 1}
    blocks:
      - {block: water, at: [9, 63, -3], to: [9, 63, 3]}
      - {block: sugar_cane, at: [8, 64, -2], to: [8, 66, 2], own: true}
  expect:
    - gained: {item: paper, count: 6}
    - filled: {block: sugar_cane, x: 8, y: 64, z: -2, depth: 5}
- name: lamp-post
  request: "Put up a lamp post at 6 64 -6: 3 oak fences high with a torch on top"
  scene: {inventory: {oak_log: 4, torch: 2}}
  expect:
    - filled: {block: oak_fence, x: 6, y: 64, z: -6, height: 3}
    - filled: {block: torch, x: 6, y: 67, z: -6}
- name: pockets
  request: Empty your pockets of dirt, gravel and rotten flesh, and keep just 16 cobblestone
  scene: {inventory: {dirt: 70, gravel: 9, rotten_flesh: 3, cobblestone: 90, iron_pickaxe: 1, bread: 5}}
  expect:
    - rid_of: {item: dirt}
    - rid_of: {item: gravel}
    - rid_of: {item: rotten_flesh}
    - rid_of: {item: cobblestone, keep: 16}
    - held: {item: cobblestone, count: 16}
