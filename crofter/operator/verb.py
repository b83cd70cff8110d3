"""How an operator's verb is declared. A verb is an async function of a `VerbCall` and of JSON parameters.

`@verb` makes it the route `POST /v1/NAME`, and says whether it is an agent's tool and whether it needs a person's yes.
`@command` (command.py) adds its command. Its docstring is the command's help, the tool's description and the reference.
"""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

from crofter.core.audience import Audience
from crofter.core.values import OPERATOR, Json, Origin, Rank

if TYPE_CHECKING:
    from crofter.operator.service import Operator

VerbFunction = Callable[..., Awaitable[Any]]
F = TypeVar("F", bound=VerbFunction)


@dataclass(frozen=True)
class Actor:
    """Who acts as the operator, and through which surface. The surface says so, and never a model."""

    surface: str
    """`cli`, `terminal`, `page`, `api`, `telegram`, `pi` or `mcp`."""
    name: str = OPERATOR
    """What they call themselves there."""
    account: str = ""
    """What the surface vouches for, such as `telegram:12345`."""
    player: str | None = None
    """Their name in the game, when the address book has it."""
    reply_to: str = ""
    """Where on the surface their answers go, such as a Telegram chat."""
    company: Audience | None = None
    """Who else hears those answers, where they are not alone."""
    is_agent: bool = False
    """Whether a model uses the verb, as a tool."""

    @property
    def screen(self) -> str:
        """Where a skill is shown to them. What Pi's model has read, the person at Pi has not."""
        return f"{self.surface} agent" if self.is_agent else self.surface

    @property
    def label(self) -> str:
        """For records that the operator reads."""
        return f"{self.name} ({self.account or self.surface})"

    def origin(self, words: str = "") -> Origin:
        who = self.player or OPERATOR
        return Origin(self.surface, who, Rank.OPERATOR, words, account=self.account, inherited=self.company)


# Not a dataclass, which pydantic would want to validate down to the last part of the bot.
class VerbCall:
    """One use of a verb: for whom, and on which parts of the bot. Those that few verbs need are under `bot`."""

    def __init__(self, operator: Operator, actor: Actor) -> None:
        self.actor = actor
        self.bot = bot = operator.bot
        self.services = bot.services
        self.gate = bot.gate
        self.mind = bot.mind
        self.library = bot.library
        self.review_queue = bot.review_queue
        self.moves = operator.moves
        self._operator = operator

    async def perform(self, name: str, params: Json) -> Any:
        """Uses another verb for the same actor, journaled like any other."""
        return await self._operator.perform(name, params, self.actor)

    def by_an_agent(self) -> VerbCall:
        return VerbCall(self._operator, replace(self.actor, is_agent=True))


@dataclass(frozen=True)
class Question:
    """What a person is asked before an agent's tool decides anything. It is made from the bot's own records."""

    text: str
    about: object = None
    """What else must stay the same for the yes to hold, besides the text."""
    pinned: Json = field(default_factory=dict)
    """Arguments that hold the verb to what was shown, whatever changes after the yes."""


@dataclass(frozen=True)
class Tool:
    """Offers a verb to Pi and MCP clients. A verb without one is out of an agent's reach."""

    name: str
    question: Callable[[VerbCall, Json], Awaitable[Question]] | None = None
    """Makes the question from the tool's arguments, for a verb that needs a yes."""
    reports_on_a_job: bool = False
    """Whether the result's `status` is some other job's, so that `failed` is no error of the tool."""


@dataclass(frozen=True)
class Verb:
    function: VerbFunction
    live: bool
    """Whether it needs a running bot. The others work from the home's files alone."""
    reads: bool
    """Whether it only looks. Every other verb is journaled with who used it."""
    confirm: bool
    """Whether an agent needs a person's yes for it, by its tool or through a shell."""
    tool: Tool | None
    upload: str | None
    """The parameter that holds a file. Such a request may be large, and the file stays out of the journal."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def checked(self) -> VerbFunction:
        """The function behind a check of its parameters. It is made on first use, since pydantic is slow to import."""
        from pydantic import ConfigDict, validate_call

        from crofter.operator import parameters

        self.function.__annotations__ = get_type_hints(self.function, localns=vars(parameters), include_extras=True)
        return validate_call(config=ConfigDict(arbitrary_types_allowed=True, defer_build=True))(self.function)

    @property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.checked).parameters.values())[1:]


VERBS: dict[str, Verb] = {}
"""Filled by importing `crofter.operator.verbs`."""


def verb(
    *, live: bool, reads: bool = False, confirm: bool = False, tool: Tool | None = None, upload: str | None = None
) -> Callable[[F], F]:
    """Declares a verb; `Verb` explains the arguments."""

    def register(function: F) -> F:
        if tool and confirm != bool(tool.question):
            raise TypeError(f"The tool {tool.name} must have a question if, and only if, its verb has confirm=True")
        VERBS[function.__name__] = Verb(function, live, reads, confirm, tool, upload)
        return function

    return register
