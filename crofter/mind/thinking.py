"""The model and its graphs. LangGraph takes seconds and memory to import, so that waits until it is needed."""

import asyncio
import importlib
from typing import TYPE_CHECKING

from crofter.core.prompts import Prompts
from crofter.core.tasks import load_in_thread
from crofter.kernel.gate import Gate
from crofter.kernel.services import Services
from crofter.mind.fact_check import FactChecker
from crofter.mind.model.client import Model
from crofter.mind.prompt import PromptBuilder

if TYPE_CHECKING:
    from crofter.mind.drafting.graph import Drafter
    from crofter.mind.turn import Turn


class Thinking:
    def __init__(self, services: Services, gate: Gate, model: Model, prompt_builder: PromptBuilder) -> None:
        self.model = model
        self._prompt_builder = prompt_builder
        self._gate = gate
        self._services = services
        self._prompts = services.get(Prompts)
        self._graphs: tuple[Turn, Drafter] | None = None
        self._loading = asyncio.Lock()

    @property
    def checker(self) -> FactChecker:
        return FactChecker(self.model, self._prompts, self._services.body.name)

    async def warm_up(self) -> None:
        await self._load()

    async def turn(self) -> "Turn":
        return (await self._load())[0]

    async def drafter(self) -> "Drafter":
        return (await self._load())[1]

    async def _load(self) -> "tuple[Turn, Drafter]":
        async with self._loading:
            if not self._graphs:
                await self.model.warm_up()
                await load_in_thread(importlib.import_module, "langgraph.graph")
                from crofter.mind.drafting.graph import Drafter
                from crofter.mind.turn import Turn

                self._graphs = (
                    Turn(self._services, self._gate, self.model, self._prompt_builder),
                    Drafter(self.model, self._gate.registry, self._prompts),
                )
            return self._graphs
