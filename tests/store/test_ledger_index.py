"""What `undo` reads follows what it undoes, and comes to the same as the whole ledger."""

import random

import pytest

from benchmarks.ageing import BLOCKS_BUILT, age
from crofter.abilities.building.undo import last_work
from crofter.blueprints.history import History
from crofter.core.clock import Clock
from crofter.store import ledger_index, lines
from crofter.store.builds import Builds
from crofter.store.ledger import UNDO, Ledger


def test_undo_reads_no_more_of_an_old_ledger_than_the_work_that_it_takes_back(tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.ageing.BUSY_DAYS", 1)
    age(state := tmp_path / "server", 0.2)
    Ledger(state / "ledger.jsonl", Clock()).index.about("")
    ledger, builds = Ledger(state / "ledger.jsonl", Clock()), Builds(state, Clock())
    built, parsed, parse = builds.all(), [], lines._record
    monkeypatch.setattr(lines, "_record", lambda *line: parsed.append(line) or parse(*line))

    assert last_work("Stranger", built, builds, ledger) == []
    assert not parsed
    latest = last_work("Alex", built, builds, ledger)[-1]
    assert History.of(latest, ledger.index.about(latest)).traces
    assert len(History.of(built[0]["key"], ledger.index.about(built[0]["key"])).traces) == BLOCKS_BUILT
    assert len(parsed) < 200 < (state / "ledger.jsonl").read_text().count("\n") / 100


@pytest.mark.parametrize("seed", range(3))
def test_the_index_agrees_with_a_ledger_that_grows_is_rewritten_or_is_damaged(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(ledger_index, "SMALLEST_KEPT", 0)
    dice, path = random.Random(seed), tmp_path / "ledger.jsonl"
    index, keys = Ledger(path, Clock()).index, ["a", "b", "c", "p", "q"]

    def edit():
        where = {"dimension": dice.choice(["overworld"] * 9 + ["the_nether"]), "position": [dice.randrange(30), 64, 0]}
        change = {"before": "dirt", "after": dice.choice(["air", "stone"]), **where}
        plan = dice.choice([{}, {"plan": "p"}, {"plan": "q"}, {"plan": UNDO + dice.choice(keys)}])
        own = {"stage": dice.choice(["intended", "done"]), "job": dice.choice("abc"), "item": "stone", **plan}
        return change | dice.choice([own, own, {"stage": "lost"}])

    def grow():
        for _ in range(40):
            lines.append(path, edit(), sync=False)

    for change in (
        grow,
        lambda: lines.append_text(path, "{torn"),
        grow,
        lambda: lines.rewrite(path, [edit() for _ in range(200)]),
        lambda: path.with_suffix(".index").write_text("not a database" * 99),
        grow,
    ):
        change()
        for key in keys:
            assert History.of(key, index.about(key)) == History.of(key, lines.read(path))
