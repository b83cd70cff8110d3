goal:
  - bred: {}
effects: [move, dig, place, craft, store, hunt, farm, collect, discard, use]
