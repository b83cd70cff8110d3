goal:
  - explored: {distance: $distance}
  - returned: {within: 6}
  - no_death: {}
effects: [move]
