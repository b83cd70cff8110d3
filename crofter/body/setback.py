"""Why the bot is not on its server."""

from crofter.core.errors import CrofterError


class Setback(CrofterError):
    """Its message is one sentence for the operator, with the remedy where there is one."""

    def __init__(self, reason: str, sentence: str, *, fatal: bool = False, wait: float = 0) -> None:
        super().__init__(sentence)
        self.reason = reason
        """A word for programs, such as `banned`."""
        self.fatal = fatal
        """Trying again cannot help until a person has done something."""
        self.wait = wait
        """The seconds for which the server asked to be left alone."""
