goal:
  - any:
      - sown: {crop: wheat}
      - harvested: {crop: wheat}
      - placed: {block: water}
  - blocks: {block: wheat, count: 8, place: croft, radius: 24}
effects: [move, dig, place, craft, store, hunt, farm, collect, discard]
