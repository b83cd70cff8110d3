"""Running a skill: the `bot` module, the sandbox, the checks beforehand, and the action that the gate sees."""
