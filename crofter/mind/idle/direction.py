"""Now and then the mind is asked what to put first. It picks a pursuit or an item, and orders nothing else."""

import contextlib

from pydantic import ValidationError

from crofter.core.prompts import Prompts
from crofter.game.almanac import spoken_counts
from crofter.mind.idle.ladder import BY_NAME, LADDER
from crofter.mind.idle.progress import Direction, Progress
from crofter.mind.idle.stock import Stock
from crofter.mind.model import Model, ModelUnavailable
from crofter.store.journal import Journal

EVERY_SECONDS = 45 * 60
GATHER = "gather"
MOST_GATHERED = 64
_ASKING = "asking for a direction"
_KINDS_SHOWN = 24
_TOOL = {
    "type": "function",
    "function": {
        "name": "direct",
        "description": "Say what comes first for the next while.",
        "parameters": {
            "type": "object",
            "properties": {
                "focus": {"type": "string", "enum": [*BY_NAME, GATHER]},
                "why": {"type": "string", "description": "One sentence, for your diary"},
                "item": {"type": "string", "description": f"For {GATHER}"},
                "count": {"type": "integer", "description": f"For {GATHER}"},
            },
            "required": ["focus", "why"],
        },
    },
}


class Director:
    def __init__(self, model: Model, name: str, progress: Progress, prompts: Prompts, journal: Journal) -> None:
        self._model = model
        self._name = name
        self._progress = progress
        self._prompts = prompts
        self._journal = journal

    def take_turn(self) -> bool:
        """Whether it is time to ask. The turn is spent at once, so that neither a failure nor a restart asks again."""
        if self._progress.since(_ASKING) < EVERY_SECONDS:
            return False
        self._progress.tried(_ASKING)
        return True

    async def ask(self, stock: Stock) -> None:
        """With no answer, or a senseless one, the ladder's own order holds."""
        texts = [self._prompts.text(file, name=self._name) for file in ("persona.md", "life-goal.md")]
        owned = spoken_counts(dict(stock.owned.most_common(_KINDS_SHOWN)))
        question = self._prompts.text("direction.md", pursuits=self._standing(stock), owned=owned)
        with contextlib.suppress(ModelUnavailable, ValidationError):
            reply = await self._model.reply(
                "idle_direction", [("system", "\n\n".join(texts)), ("user", question)], [_TOOL]
            )
            said = next((call.args for call in reply.calls), {"focus": reply.text.strip(" .`*").lower()})
            chosen = Direction.model_validate(said)
            if chosen.focus in BY_NAME or (chosen.focus == GATHER and chosen.item):
                limited = {"why": " ".join(chosen.why.split())[:200], "count": max(1, min(chosen.count, MOST_GATHERED))}
                self._progress.steer(chosen := chosen.model_copy(update=limited))
                self._journal.note("direction", **chosen.model_dump())

    def _standing(self, stock: Stock) -> str:
        failing = {each["name"]: f"set aside after {each['failures']} failures" for each in self._progress.set_aside()}
        return "\n".join(
            f"- {each.name}: {each.aim} ({failing.get(each.name, 'to do') if each.next_call(stock) else 'done'})"
            for each in LADDER
        )
