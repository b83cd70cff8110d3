goal:
  - gained: {item: $item, count: $count}
  - no_death: {}
effects: [move, dig, place, craft, store, hunt, farm, collect, discard]
minutes: 30
