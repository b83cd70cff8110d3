import random
from operator import itemgetter

import pytest

from crofter.abilities.chests.records import Chests
from crofter.core.boxes import Box
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Origin, Rank
from crofter.store import digest, lines
from crofter.store.escalations import Escalations
from crofter.store.journal import Journal
from crofter.store.ledger import Edit, Ledger
from crofter.store.table import Table


@pytest.fixture(autouse=True)
def short_tails(monkeypatch):
    monkeypatch.setattr(digest, "LONGEST_TAIL", 600)
    monkeypatch.setattr("os.fsync", lambda _: None)


def held(ledger):
    return {name: sorted(cells) for name, cells in vars(ledger.holdings).items()}


@pytest.mark.parametrize("seed", range(3))
def test_a_store_that_is_opened_through_its_digest_is_the_one_that_was_written(tmp_path, seed):
    dice, clock = random.Random(seed), Clock()
    ledger, chests = Ledger(tmp_path / "ledger.jsonl", clock), Chests(tmp_path / "chests.jsonl", clock)
    for _ in range(200):
        at, other = ((dice.randrange(-3, 3), 64, dice.randrange(2)) for _ in range(2))
        item, tree = dice.choice([(None, frozenset()), (None, frozenset({at, other})), ("dirt", frozenset())])
        ledger.done(Edit("job", "overworld", at, "oak_log", item, tree), at, "oak_log", item or "air")
        ledger.keep("hut", "overworld", [other]) if dice.random() < 0.5 else ledger.lose("overworld", other, "air")
        chests.note("overworld", [at], dice.choice([None, {}, {"coal": dice.randrange(1, 9)}]))
        if dice.random() < 0.05:
            with (tmp_path / "ledger.jsonl").open("a") as file:
                file.write('{"torn')
        assert held(Ledger(tmp_path / "ledger.jsonl", clock)) == held(ledger)
        assert Chests(tmp_path / "chests.jsonl", clock).contents("overworld") == chests.contents("overworld")
    assert len(ledger.digest.read()) < 10 and len(chests.digest.read()) < 20


def test_the_ledger_knows_where_it_dug_though_its_digest_is_from_before_it_kept_that(tmp_path):
    path, cells = tmp_path / "ledger.jsonl", [(x, -17, -x) for x in range(-20, 20)]
    ledger, scaffold = Ledger(path, Clock()), (0, 64, 0)
    for at, before, item in [
        *((at, "stone", None) for at in cells),
        (scaffold, "air", "dirt"),
        (scaffold, "dirt", None),
    ]:
        ledger.done(Edit("job", "overworld", at, before, item), at, before, item or "air")
    digest.Digest(path, lambda _: []).read()
    for _ in range(2):
        assert sorted(Ledger(path, Clock()).holdings.dug.within("overworld", Box.around((0, 0, 0), 70))) == cells


def test_a_digest_of_another_file_or_a_damaged_one_is_not_used(tmp_path):
    path = tmp_path / "counts.jsonl"
    last = Table(path, dict.copy, itemgetter("name")).digest
    for name in ("a", "b"):
        lines.rewrite(path, [{"name": name, "count": count} for count in range(50)])
        assert last.read() == [{"name": name, "count": 49, "v": 1}]
    path.with_suffix(".digest").write_text("[")
    assert last.read()[0]["count"] == 49


def test_no_escalation_is_lost_and_no_id_is_used_twice(tmp_path):
    journal = Journal(tmp_path / "journal", Clock(), Secrets())
    escalations = Escalations(tmp_path / "escalations.jsonl", journal, Clock(), Secrets(), 24)
    for number in range(1, 31):
        raised = escalations.escalate(Origin("cli", "operator", Rank.OPERATOR, str(number)), "ambiguous", "why", "it")
        assert raised.id == str(number)
        if number % 10:
            escalations.decide(raised, "denied", "operator")
    assert [each.id for each in escalations.pending()] == ["10", "20", "30"]
    assert [record["id"] for record in journal.recent(kind="denied")][-2:] == ["28", "29"]
