goal:
  - placed: {block: "*"}
  - blocks: {block: planks, count: 60, place: croft, radius: 3}
  - blocks: {block: door, place: croft, radius: 3}
  - blocks: {block: chest, count: 3, place: croft, radius: 2}
  - blocks: {block: furnace, place: croft, radius: 2}
  - blocks: {block: crafting_table, place: croft, radius: 2}
  - blocks: {block: torch, place: croft, radius: 1}
  - blocks: {block: $until, place: croft, radius: 2}
effects: [move, dig, place, craft, store, hunt, farm, collect, discard]
minutes: 30
