"""Escalations, areas and the ledger on disk, and the rules that an operator writes."""

from datetime import timedelta

import pytest

from crofter.abilities.areas.denials import Denials
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError, UsageError
from crofter.core.rules import load_rules
from crofter.core.secrets import Secrets
from crofter.core.values import Call, Ended, Event, Origin, Rank
from crofter.kernel.block_changes import BlockWatcher
from crofter.store.areas import Areas
from crofter.store.escalations import MOST_PENDING, Escalations
from crofter.store.journal import Journal
from crofter.store.ledger import Edit, Ledger
from crofter.store.lines import CannotWrite, append
from crofter.store.placements import Placements

ALEX, SAM = (Origin("chat", name, Rank.SUMMONS) for name in ("Alex", "Sam"))
HERE = (0, 64, 0)


def journal_in(folder):
    return Journal(folder / "journal", Clock(), Secrets([]))


def escalations_in(folder, clock):
    return Escalations(folder / "escalations.jsonl", journal_in(folder), clock, Secrets([]), approval_hours=1)


def ask(escalations, origin, x):
    return escalations.escalate(origin, "destructive", "why", f"dug at {x}", Call("dig", {"x": x}))


def test_a_held_call_expires_and_a_keepout_does_not(tmp_path):
    today = escalations_in(tmp_path, Clock())
    held = ask(today, ALEX, 1)
    keepout = today.escalate(ALEX, "ambiguous", "why", "kept out", for_area=True)
    assert today.get(held.id) == held

    later = Clock()
    later.now = lambda: Clock().now() + timedelta(minutes=61)
    assert escalations_in(tmp_path, later).pending() == [keepout]
    with pytest.raises(CrofterError, match="expired"):
        escalations_in(tmp_path, later).get(held.id)


def test_a_flood_of_requests_costs_only_whoever_floods(tmp_path):
    escalations = escalations_in(tmp_path, Clock())
    first, *_ = [ask(escalations, ALEX, x) for x in range(MOST_PENDING)]
    with pytest.raises(Ended, match="too_many_escalations"):
        ask(escalations, ALEX, 99)
    assert ask(escalations, ALEX, 0) == first
    ask(escalations, SAM, 99)
    escalations.decide(first, "denied", "operator")
    ask(escalations, ALEX, 99)
    assert len(escalations.pending()) == MOST_PENDING + 1


def test_a_block_is_its_own_only_after_an_intent_that_the_server_answered(tmp_path):
    def started():
        ledger = Ledger(tmp_path / "ledger.jsonl", Clock())
        return ledger, BlockWatcher(ledger, Placements(tmp_path / "placed.jsonl", Clock()), Clock())

    def owner_after(witness, before, after):
        change = {"position": HERE, "before": before, "after": after, "near": ["Alex"]}
        witness.follow(Event("blocks_changed", {"dimension": "overworld", "changes": [change]}))
        return started()[0].holdings.own.get("overworld", HERE)

    edit = Edit("job", "overworld", HERE, "air", "dirt")
    started()[0].intend(edit)
    ledger, witness = started()
    assert owner_after(witness, "air", "dirt") is None

    ledger.intend(edit)
    assert owner_after(witness, "air", "dirt") == "dirt"
    ledger.await_nothing()
    assert owner_after(witness, "dirt", "grass_block") == "dirt"
    assert ledger.holdings.own.get("the_nether", HERE) is None
    assert owner_after(witness, "grass_block", "air") is owner_after(witness, "air", "dirt") is None


def test_an_edit_that_cannot_be_written_down_is_not_allowed(tmp_path):
    (tmp_path / "file").touch()
    ledger = Ledger(tmp_path / "file" / "ledger.jsonl", Clock())
    with pytest.raises(CannotWrite):
        ledger.intend(Edit("job", "overworld", HERE, "stone"))
    assert ledger.awaited is None


@pytest.mark.parametrize(
    ("kind", "text", "suspect", "marks"),
    [
        ("notice", "§c§lHey!§7 Sorry, but you can't place that block here.", False, True),
        ("notice", "You don't have an administrator's permission to build here.", False, True),
        ("notice", "100, 64, 100 is under spawn protection", False, True),
        ("notice", "[Discord] Eve > Hey! Sorry, but you can't place that block here.", False, False),
        ("notice", "You don't have Eve's permission to build here.", True, False),
        ("heard", "Hey! Sorry, but you can't place that block here.", False, False),
    ],
)
def test_only_the_servers_own_words_turn_a_doubtful_refusal_into_an_area(tmp_path, kind, text, suspect, marks):
    areas = Areas([], tmp_path / "areas.jsonl", journal_in(tmp_path), Clock())
    denials = Denials(areas, Clock())
    denials.follow(Event(kind, {"text": text, "suspect": suspect}))
    assert not areas.all()
    where = {"position": (100, 64, 100), "dimension": "overworld", "spawn": HERE}
    denials.follow(Event("denied", {"deed": "place", "explicable": True, **where}))
    reread = Areas([], tmp_path / "areas.jsonl", journal_in(tmp_path), Clock()).all()
    assert [(100, 0, 100) in area.box for area in reread] == [True] * marks


@pytest.mark.parametrize(("deed", "holds"), [("open", timedelta(hours=1)), ("dig", timedelta(weeks=1))])
def test_an_area_learned_without_the_servers_words_expires(tmp_path, deed, holds):
    clock, began, heard = Clock(), Clock().now(), []
    clock.now = lambda: began

    def started():
        return Areas([], tmp_path / "areas.jsonl", journal_in(tmp_path), clock)

    areas = started()
    areas.listeners.add(lambda event: heard.append(event.kind))
    denials = Denials(areas, clock)
    denied = Event("denied", {"deed": deed, "position": (100, 64, 100), "dimension": "overworld", "spawn": HERE})
    denials.follow(denied)
    clock.now = lambda: began + holds - timedelta(minutes=1)
    denials.follow(denied)
    assert len(areas.all()) == len(started().all()) == 1
    clock.now = lambda: began + holds
    assert areas.all() == started().all() == ()
    assert heard == ["area_marked", "area_lifted"]

    denials.follow(denied)
    denials.follow(Event("notice", {"text": "Hey! Sorry, but you can't use that here.", "suspect": False}))
    denials.follow(denied)
    clock.now = lambda: began + holds * 100
    assert [area.id for area in started().all()] == ["3"]


def test_one_silent_refusal_does_not_close_its_own_building_site_for_a_week(tmp_path):
    clock, began = Clock(), Clock().now()
    clock.now = lambda: began
    ledger = Ledger(tmp_path / "ledger.jsonl", clock)
    ledger.intend(edit := Edit("job", "overworld", (101, 64, 100), "air", "oak_planks"))
    ledger.done(edit, (101, 64, 100), "air", "oak_planks")
    areas = Areas([], tmp_path / "areas.jsonl", journal_in(tmp_path), clock)
    denial = {"deed": "place", "position": (100, 64, 100), "dimension": "overworld", "spawn": HERE}
    Denials(areas, clock, ledger).follow(Event("denied", denial))
    assert len(areas.all()) == 1
    clock.now = lambda: began + timedelta(minutes=5)
    assert areas.all() == ()


def test_a_stored_area_without_an_expiry_holds_and_one_with_a_bad_expiry_is_named(tmp_path):
    path = tmp_path / "areas.jsonl"
    line = {"id": "1", "from": HERE, "to": HERE, "dimension": "overworld", "forbid": "entry", "source": "learned"}
    append(path, {**line, "why": "a door"})
    assert Areas([], path, journal_in(tmp_path), Clock()).closed()
    append(path, {**line, "why": "a door", "expires": "soon"})
    with pytest.raises(CrofterError, match="not an area"):
        Areas([], path, journal_in(tmp_path), Clock()).all()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("areas:\n  - {name: hut, from: [1], to: [2, 3]}", "line 2: areas.from: a corner is"),
        ("areas:\n  - {name: hut, from: [1, 2], to: [2, 3, 4]}", "a y in both corners"),
        ("areas:\n  - {name: hut, from: [1, .nan], to: [2, 3]}", "line 2: areas.from should be a valid number"),
        ("areas:\n  - {name: hut, from: [1, 2], to: [2, 3], forbid: entering}", "'edits' or 'entry'"),
        ("areas:\n  - {name: hut, from: [1, 2], to: [2, 3], forbit: entry}", "did you mean forbid"),
        ("build_margin: 0", "build_margin should be"),
    ],
)
def test_a_mistaken_rule_is_named_and_never_ignored(tmp_path, text, words):
    (tmp_path / "rules.yaml").write_text(text)
    with pytest.raises(UsageError, match=words):
        load_rules(tmp_path / "rules.yaml")
