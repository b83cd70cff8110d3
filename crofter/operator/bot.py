"""One bot in one world: the parts that the operator's verbs work on."""

from collections.abc import Callable, Coroutine, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from crofter.body.presence import Presence
from crofter.core.home import Home
from crofter.core.prompts import Prompts
from crofter.core.secrets import Secrets
from crofter.kernel.gate import Gate
from crofter.kernel.services import Services
from crofter.learning.library import Library
from crofter.learning.review.queue import ReviewQueue
from crofter.mind.drafting.learner import Learner
from crofter.mind.idle.routine import IdleLife
from crofter.mind.life import Life
from crofter.mind.mind import Mind
from crofter.operator.commentary import Commentary
from crofter.operator.server import Server
from crofter.sight.camera import Camera
from crofter.sight.map.mapper import Mapper
from crofter.store.diary import Diary
from crofter.store.journal import Journal


@dataclass(frozen=True)
class Bot:
    home: Home
    secrets: Secrets
    prompts: Prompts
    journal: Journal
    diary: Diary
    presence: Presence
    services: Services
    gate: Gate
    library: Library
    review_queue: ReviewQueue
    mind: Mind
    background: Sequence[Callable[[], Coroutine[Any, Any, None]]]
    """What runs in the background for as long as the bot is this world's."""
    mapper: Mapper
    camera: Camera
    life: Life
    idle: IdleLife
    learner: Learner
    commentary: Commentary
    server: Server
    world: int
    wiring: ExitStack
    """Closing it makes this bot deaf to the body and the journal, which the next world's bot takes over."""
