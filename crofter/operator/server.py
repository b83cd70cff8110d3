"""The parts of a bot that belong to its server, and so outlast a change of world."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from crofter.body.body import Body
from crofter.body.presence import Presence
from crofter.core.clock import Clock
from crofter.core.home import Home
from crofter.core.prompts import Prompts
from crofter.core.rules import Rules
from crofter.core.secrets import Secrets
from crofter.core.settings import Settings
from crofter.kernel.job import Job
from crofter.learning.library import Library
from crofter.operator.commentary import Commentary
from crofter.sight.worlds.recogniser import Recogniser
from crofter.store.journal import Journal
from crofter.store.worlds import Worlds


@dataclass(frozen=True)
class Server:
    home: Home
    settings: Settings
    rules: Rules
    folder: Path
    clock: Clock
    prompts: Prompts
    secrets: Secrets
    journal: Journal
    body: Body
    presence: Presence
    library: Library
    commentary: Commentary
    worlds: Worlds
    recogniser: Recogniser
    ended_jobs: deque[Job]
