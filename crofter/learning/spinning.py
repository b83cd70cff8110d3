"""Tells when a skill goes round in circles through the gate, where the sandbox's own clocks do not run."""

MOST_IDLE_CALLS = 300
MOST_LOOKING_SECONDS = 20


class Spin:
    """Counts what has happened since the skill last did anything."""

    def __init__(self) -> None:
        self._calls = 0
        self._looking_seconds = 0.0

    def note(self, *, only_looks: bool, verified: bool, wall_seconds: float) -> None:
        if verified and not only_looks:
            self._calls, self._looking_seconds = 0, 0.0
        else:
            self._calls += 1
            self._looking_seconds += wall_seconds * only_looks

    @property
    def complaint(self) -> str | None:
        is_spinning = self._calls >= MOST_IDLE_CALLS or self._looking_seconds >= MOST_LOOKING_SECONDS
        return f"made {self._calls} calls in a row that did nothing" if is_spinning else None
