goal:
  - sorted: {}
effects: [move, store, discard]
