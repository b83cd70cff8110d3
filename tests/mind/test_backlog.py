from crofter.core.values import Origin, Rank
from crofter.mind.backlog import LONGEST_BACKLOG, Backlog
from crofter.mind.request import Line, Request
from tests.mind.parts import PROMPTS, SteppedClock


def said(who, words, rank=Rank.SUMMONS, *, overheard=False):
    return Request(Origin("chat", who, rank, words), print, PROMPTS, [Line(who, words)], overheard)


def take_now(backlog):
    """The lines of the next turn, or None when it would have to wait."""
    request = backlog.take()
    return request and [str(line) for each in (*request.others, request) for line in each.lines]


def test_an_operator_goes_first_and_a_flood_costs_only_whoever_floods():
    backlog = Backlog(SteppedClock())
    flood = [f"spam {number}" for number in range(LONGEST_BACKLOG - 1)]
    assert not any(map(backlog.add, [said("Sam", "hello"), *(said("Mallory", line) for line in flood)]))
    assert backlog.add(said("Alex", "stop that", Rank.OPERATOR)).origin.words == flood[0]
    taken = [backlog.take().origin.words for _ in range(LONGEST_BACKLOG)]
    assert taken == ["stop that", "hello", *flood[1:]]


def test_a_long_run_up_to_its_name_stays_in_order_and_holds_up_nobody_else():
    backlog = Backlog(SteppedClock())
    for number in range(30):
        backlog.add(said("Alex", str(number), overheard=number < 27))
    backlog.add(said("Sam", "Crofter?"))
    lines = []
    while turn := take_now(backlog):
        lines += turn
    assert lines == ["<Sam> Crofter?", *(f"<Alex> {number}" for number in range(30))]


def test_chatter_is_batched_and_never_holds_up_a_line_for_the_bot():
    backlog = Backlog(clock := SteppedClock())
    backlog.add(said("Sam", "morning", overheard=True))
    assert take_now(backlog) == ["<Sam> morning"]
    for who, words in [("Alex", "I need wood"), ("Sam", "me too"), ("Kim", "same")]:
        backlog.add(said(who, words, overheard=True))
    assert take_now(backlog) is None
    backlog.add(said("Alex", "Crofter?"))
    assert take_now(backlog) == ["<Alex> I need wood", "<Alex> Crofter?"]
    clock.seconds += 2
    assert take_now(backlog) == ["<Sam> me too", "<Kim> same"]

    batches = []
    for number in range(120):
        clock.seconds += 5
        backlog.add(said("Sam", str(number), overheard=True))
        batches.append(take_now(backlog))
    clock.seconds += 30
    batches = [*filter(None, [*batches, take_now(backlog)])]
    assert [line for batch in batches for line in batch] == [f"<Sam> {number}" for number in range(120)]
    assert len(batches) <= 24
