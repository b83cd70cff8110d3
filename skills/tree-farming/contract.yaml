goal:
  - any:
      - placed: {block: sapling}
      - gained: {item: log}
effects: [move, dig, place, craft, store, hunt, farm, collect, discard]
