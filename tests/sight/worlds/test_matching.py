"""Which world is which. The cases are model-written."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from crofter.core.clock import Clock
from crofter.sight.map.tiles import MapTiles
from crofter.sight.worlds.evidence import PastWork, compare_land, done_in_lost_time
from crofter.sight.worlds.matching import Arrival, Checks, Fit, compare
from crofter.store.ledger import Edit, Ledger
from crofter.store.worlds import Level, World

THEN = datetime(2026, 12, 1, tzinfo=UTC)
MINUTE, DAY = 1200, 1200 * 60 * 24
OLD = 100 * DAY
NAME = "minecraft:overworld"
SAME = "the same"


async def verdict(*, was=None, world=None, away=MINUTE, land="unknown", work="unknown", least_age=None, **now):
    def giving(value):
        async def give():
            return value

        return give

    known = Level(**{"name": NAME, "seed": "1", "age": OLD, "seen": THEN, **(was or {})})
    way = {key: now.pop(key) for key in ("left", "by_portal") if key in now}
    dimension, is_present = now.pop("dimension", "overworld"), now.pop("is_present", True)
    level = Level(**{"name": NAME, "seed": "1", "age": OLD + away, "seen": THEN + timedelta(seconds=away / 20), **now})
    remembered = World(**{"number": 1, "levels": {"overworld": known}, **(world or {})})
    look = Checks(giving(land), giving(work), giving(least_age))
    found = await compare(remembered, Arrival(dimension, level, **way), look, is_present=is_present)
    return SAME if isinstance(found, Fit) else found


HIDDEN = {"was": {"seed": None}, "seed": None}
EMPTIED = {"was": {"has_things": True}, "has_things": False}
UNRECORDED = {"world": {"levels": {}}}
NETHER = {"dimension": "the_nether", "name": "minecraft:the_nether"}
CASES = {
    "a night away": (SAME, {"away": DAY}),
    "a server that was off": (SAME, {"away": 300 * DAY, "age": OLD, "work": "stands"}),
    "a crash": (SAME, {"age": OLD - 5 * MINUTE}),
    "a crash, and a week off": (SAME, {"was": {"age": DAY}, "away": 7 * DAY, "age": DAY - 5 * MINUTE}),
    "a reset that is nearly as old": ("age", {"was": {"age": DAY}, "away": 7 * DAY, "age": DAY - 60 * MINUTE}),
    "an older reset, with no work in sight": ("things", {**EMPTIED, "away": 200 * DAY, "age": 199 * DAY}),
    "its things were taken overnight": (SAME, {**EMPTIED, "away": DAY}),
    "its things were taken, and its work stands": (SAME, {**EMPTIED, "away": 200 * DAY, "age": OLD, "work": "stands"}),
    "last week's backup, without its new house": (SAME, {"age": OLD - 7 * DAY, "land": "same", "work": "gone"}),
    "a friend took its house down": (SAME, {"away": DAY, "work": "gone"}),
    "a clock that was set back": (SAME, {"away": -DAY, "age": OLD + DAY}),
    "a reset": ("seed", {"seed": "2", "age": 100}),
    "a reset with the same seed": ("age", {"age": 100, "land": "same", "work": "stands"}),
    "the same, seen after 80 days": ("age", {"away": 80 * DAY, "age": 79 * DAY, "land": "same"}),
    "the same, seen after 200 days": ("work", {"away": 200 * DAY, "age": 199 * DAY, "land": "same", "work": "gone"}),
    "a server of the same age behind the proxy": ("seed", {"seed": "2", "left": 1}),
    "a creative copy behind the proxy": ("age", {"age": OLD - DAY, "left": 1, "land": "same", "work": "stands"}),
    "a plugin's second world": ("name", {"name": "minecraft:mining", "by_portal": True, "left": 1}),
    "a random seed": (SAME, {"seed": "2", "land": "same", "world": {"seed_is": "steady"}}),
    "a random seed on level land": (SAME, {"seed": "2", "land": "plain"}),
    "other level land": ("seed", {"seed": "2", "land": "plain", "world": {"seed_is": "steady"}}),
    "a seed known to be random, in new land": (SAME, {"seed": "2", "world": {"seed_is": "random"}}),
    "a reset under a random seed": ("age", {"seed": "2", "age": 100, "world": {"seed_is": "random"}}),
    "no seed": (SAME, HIDDEN),
    "no seed, and a reset": ("age", {**HIDDEN, "age": 100}),
    "no seed, and an older server": ("age", {**HIDDEN, "age": 2 * OLD}),
    "no seed, and other land": ("land", {**HIDDEN, "land": "other"}),
    "the server begins to hide its seed": (SAME, {"seed": None, "land": "same"}),
    "an upgrade from 1.14": (SAME, {"was": {"name": None, "seed": None}, "land": "same"}),
    "an age that was overruled once": ("age", {"age": 100, "world": {"excused": ["age"]}}),
    "an age that was overruled twice": (SAME, {"age": 100, "world": {"excused": ["age", "age"]}}),
    "a world that the operator closed": ("word", {"world": {"closed": True}}),
    "the Nether": (SAME, {**NETHER, "by_portal": True, "left": 1}),
    "a Nether with its own seed and age": (SAME, {**NETHER, "seed": "2", "age": 5, "by_portal": True, "left": 1}),
    "another server's Nether": ("seed", {**NETHER, "seed": "2", "left": 1}),
    "unrecorded, with nothing in sight": (SAME, UNRECORDED),
    "unrecorded, and its work is gone": ("work", {**UNRECORDED, "land": "same", "work": "gone"}),
    "unrecorded, on other land": ("land", {**UNRECORDED, "land": "other", "work": "stands"}),
    "unrecorded, and too young": ("age", {**UNRECORDED, "age": MINUTE, "least_age": 30 * MINUTE, "work": "stands"}),
    "unrecorded and left, with nothing in sight": ("work", {**UNRECORDED, "is_present": False}),
    "unrecorded, after its lobby": (SAME, {**UNRECORDED, "is_present": False, "work": "stands"}),
}


@pytest.mark.parametrize("case", CASES)
async def test_a_world_is_told_from_another(case):
    wanted, facts = CASES[case]
    assert await verdict(**facts) == wanted


async def test_saplings_that_have_grown_are_no_sign_of_a_reset(tmp_path):
    class Forest:
        async def ask(self, query):
            return ["oak_log"] * len(query.cells)

    async def work_after_placing(item):
        ledger = Ledger(tmp_path / f"{item}.jsonl", Clock())
        for x in range(12):
            ledger.done(Edit("job", "overworld", (x, 64, 0), "air", item), (x, 64, 0), "air", item)
        length = ledger.path.stat().st_size
        for x in range(0, 12, 2):
            ledger.lose("overworld", (x, 64, 0), "oak_log")
        return await PastWork.read(ledger, ledger.path, length).compare(Forest(), "overworld", (0, 64, 0))

    assert [await work_after_placing(item) for item in ("oak_sapling", "oak_planks")] == ["unknown", "gone"]


def test_a_crash_in_a_young_nether_costs_nothing_of_an_old_overworld(tmp_path):
    edits = [("overworld", OLD), ("the_nether", DAY - 9 * MINUTE), ("the_nether", DAY - MINUTE), ("the_end", DAY)]
    for x, (dimension, age) in enumerate(edits):
        ledger = Ledger(tmp_path / "ledger.jsonl", Clock(), lambda age=age: age)
        ledger.done(Edit("job", dimension, (x, 64, 0), "air", "stone"), (x, 64, 0), "air", "stone")
    lost = done_in_lost_time(ledger.path, "the_nether", DAY - 5 * MINUTE, DAY)
    assert lost == [("the_nether", (2, 64, 0)), ("the_end", (3, 64, 0))]


def test_land_is_known_by_its_heights(tmp_path):
    def land(seed, roughness=12):
        dice = random.Random(seed)
        columns = (bytes([0, 0, 0, 64 + dice.randrange(roughness)]) for _ in range(512))
        return {spot: b"".join(next(columns) for _ in range(256)) for spot in [(-9, 3), (2, -1)]}

    map_tiles = MapTiles(tmp_path)
    assert compare_land(map_tiles, "overworld", land(1)) == "unknown"
    map_tiles.write("overworld", land(1))
    map_tiles.write("flat", land(1, 1))
    with_a_house = {spot: bytes([0, 0, 0, 99]) * 30 + chunk[120:] for spot, chunk in land(1).items()}
    assert compare_land(map_tiles, "overworld", with_a_house) == "same"
    assert compare_land(map_tiles, "overworld", land(2)) == "other"
    assert compare_land(map_tiles, "flat", land(2, 1)) == "plain"
