import asyncio

from crofter.core.values import Origin, Rank
from crofter.mind.backlog import LONGEST_BACKLOG, Backlog
from crofter.mind.request import Request


async def test_an_operator_goes_first_and_a_flood_costs_only_whoever_floods():
    backlog = Backlog()

    def add(who, words, rank=Rank.SUMMONS):
        lost = backlog.add(Request(Origin("chat", who, rank, words), print), asyncio.Event())
        return lost and lost.origin.words

    flood = [f"spam {number}" for number in range(LONGEST_BACKLOG - 1)]
    assert not any([add("Sam", "hello"), *(add("Mallory", line) for line in flood)])
    assert add("Alex", "stop that", Rank.OPERATOR) == flood[0]
    taken = [(await backlog.take())[0].origin.words for _ in range(LONGEST_BACKLOG)]
    assert taken == ["stop that", "hello", *flood[1:]]
