"""The life loop: one LangGraph graph, which takes one step whenever something is due.

A step observes which branches are due, chooses the first, and starts its work. It never waits for that work, so no job
and no model holds up the next step.

A chat line arrives at `Mind.hear`, which drops floods, runs a typed `!command` at once, and leaves any other line for a
turn. Turns, routines and commands all reach the body through `kernel/gate.py`. Reflexes stay in the bridge.

`python -m crofter.mind.life` prints the graph as Mermaid.
"""

import asyncio
import contextlib
import contextvars
import functools
import math
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from crofter.core.clock import Clock
from crofter.core.tasks import Tasks, load_in_thread
from crofter.kernel.scheduler import Scheduler
from crofter.mind.attention import Attending
from crofter.mind.idle.study import Study
from crofter.mind.mind import Mind

if TYPE_CHECKING:
    from langgraph.graph.state import CompiledStateGraph

Branch = Literal["presence", "turn", "routine", "lesson"]


@dataclass
class Step:
    """The graph's state, which lasts for one step."""

    life: "Life"
    due: tuple[Branch, ...] = ()


async def observe(state: Step) -> dict[str, Any]:
    """Sees which branches are due. Each branch looks at the world for itself."""
    now = state.life.clock.monotonic()
    return {"due": tuple(branch for branch, at in state.life.due_times().items() if at <= now)}


async def choose(state: Step) -> Literal[Branch, "__end__"]:
    """People come first, then what they said, then the bot's own work, and last its learning."""
    return next((branch for branch in ("presence", "turn", "routine", "lesson") if branch in state.due), "__end__")


async def presence(state: Step) -> None:
    """Faces whoever spoke if it is free. Holds idle work while people talk, and ends it when they want the bot."""
    state.life.start("presence", state.life.attending.attend())


async def turn(state: Step) -> None:
    """Gives the highest-ranked waiting line, or a batch of overheard ones, to the model or the phrasebook."""
    state.life.start("turn", state.life.mind.take_turn())


async def routine(state: Step) -> None:
    """Has the scheduler ask the routines what they would do, and pass the best answer to the gate."""
    state.life.start("routine", state.life.scheduler.ask_routines())


async def lesson(state: Step) -> None:
    """Asks the model what idle life should put first, and drafts a skill that the bot lacks."""
    state.life.start("lesson", state.life.study.take_lesson())


@functools.cache
def graph() -> "CompiledStateGraph[Step, None, Step, Step]":
    """LangGraph is slow to import, so that happens here. With no checkpointer, a step leaves nothing behind."""
    from langgraph.graph import END, START, StateGraph

    builder = StateGraph(Step)
    builder.add_node(observe)
    builder.add_edge(START, "observe")
    builder.add_conditional_edges("observe", choose)
    for branch in (presence, turn, routine, lesson):
        builder.add_node(branch)
        builder.add_edge(branch.__name__, END)
    return builder.compile()


class Life:
    def __init__(
        self, attending: Attending, mind: Mind, scheduler: Scheduler, study: Study, clock: Clock, wakeup: asyncio.Event
    ) -> None:
        """`wakeup` is set by whatever may have made a branch due: a line, a trigger, or the end of a job."""
        self.attending = attending
        self.mind = mind
        self.scheduler = scheduler
        self.study = study
        self.clock = clock
        self._wakeup = wakeup
        self._busy: set[Branch] = set()
        self._tasks = Tasks()

    async def run(self) -> None:
        """Takes a step each time that something is due, until it is cancelled."""
        try:
            # Routines are first due on joining, so LangGraph does not compete with the join. Lines wait meanwhile.
            await self._until_due()
            steps = await load_in_thread(graph)
            from langsmith import tracing_context

            # An owner who turns tracing on gets the turns and drafts, and not a trace of every step.
            with tracing_context(enabled=False):
                while True:
                    await steps.ainvoke(Step(self))
                    await self._until_due()
        finally:
            await self._tasks.cancel_all()
            await self.mind.close()
            await self.scheduler.close()

    def due_times(self) -> dict[Branch, float]:
        """When each branch next has something to do, by `Clock.monotonic`. A branch does one thing at a time."""
        times: dict[Branch, float] = {
            "presence": self.attending.due_at(),
            "turn": self.mind.due_at(),
            "routine": self.scheduler.due_at(),
            "lesson": self.study.due_at(),
        }
        return {branch: at for branch, at in times.items() if branch not in self._busy}

    def start(self, branch: Branch, work: Coroutine[Any, Any, None]) -> None:
        def finish(_: object) -> None:
            self._busy.remove(branch)
            self._wakeup.set()

        self._busy.add(branch)
        # In an empty context, or LangGraph would take a turn's graph for a part of this step.
        contextvars.Context().run(self._tasks.start, work).add_done_callback(finish)

    async def _until_due(self) -> None:
        while (left := min(self.due_times().values(), default=math.inf) - self.clock.monotonic()) > 0:
            self._wakeup.clear()
            with contextlib.suppress(TimeoutError):
                async with self.clock.timeout(None if left == math.inf else left):
                    await self._wakeup.wait()


def mermaid() -> str:
    return graph().get_graph().draw_mermaid(with_styles=False)


if __name__ == "__main__":
    print(mermaid(), end="")
