goal:
  - any:
      - slept: {}
      - saw_dawn: {}
  - any:
      - slept: {}
      - sheltered: {seconds: 60}
  - no_death: {}
effects: [move, dig, place, sleep]
