"""Areas that the bot learns from what the server refuses."""

from datetime import timedelta

from crofter.abilities.areas.denials import Denials
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Event
from crofter.store.areas import Areas
from crofter.store.journal import Journal
from crofter.store.ledger import Edit, Ledger
from tests.support.cases import cases

HERE = (0, 64, 0)


def journal_in(folder):
    return Journal(folder / "journal", Clock(), Secrets([]))


@cases(
    "kind, text, suspect, marks",
    {
        "WorldGuard": ("notice", "§c§lHey!§7 Sorry, but you can't place that block here.", False, True),
        "GriefPrevention": ("notice", "You don't have an administrator's permission to build here.", False, True),
        "spawn protection": ("notice", "100, 64, 100 is under spawn protection", False, True),
        "relayed chat": ("notice", "[Discord] Eve > Hey! Sorry, but you can't place that block here.", False, False),
        "suspect notice": ("notice", "You don't have Eve's permission to build here.", True, False),
        "a player": ("heard", "Hey! Sorry, but you can't place that block here.", False, False),
    },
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


@cases(
    "deed, holds",
    {"a chest for an hour": ("open", timedelta(hours=1)), "a dig for a week": ("dig", timedelta(weeks=1))},
)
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
