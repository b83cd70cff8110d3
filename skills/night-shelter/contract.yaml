goal:
  - any:
      - slept: {}
      - saw_dawn: {}
  - sheltered: {seconds: 3}
  - no_death: {}
effects: [move, dig, place, sleep]
