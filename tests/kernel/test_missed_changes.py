"""Blocks that were placed while the bot was swamped, could not write, or was not there."""

import resource
import zlib
from base64 import b64encode

import pytest

from crofter.core.boxes import Box
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Event
from crofter.kernel.block_changes import MissedChanges
from crofter.rails.changes import Change, placed_unseen
from crofter.store import backlog, seen_ground
from crofter.store.journal import Journal
from crofter.store.ledger import Edit, Ledger
from crofter.store.placements import Placements
from crofter.store.seen_ground import ChunkSurface, SeenGround
from tests.scenarios.test_guarding import ends, equip
from tests.store.test_writing import files_no_larger_than
from tests.support.home import NAME
from tests.support.scene import eventually

SOMEONES = ("escalated", "part_of_a_build")


async def test_a_block_placed_among_many_changes_or_on_a_full_disk_is_protected(world, bot, alex):
    await equip(world, bot, "diamond_shovel")
    # One tick's changes leave together, and the dirt comes last of them.
    crowd = dict.fromkeys(Box((-32, 80, -32), (-13, 82, -13)), "stone")
    await world.set_blocks({**crowd, (12, 64, 0): "dirt"}, quiet=True)
    assert await ends(bot, "dig", (12, 64, 0)) == SOMEONES

    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    await alex.teleport((0, 64, 12))
    assert await alex.place("dirt", (0, 64, 10))
    await eventually(lambda: [*bot.root.glob("state/**/behind")], what="a record to wait for the disk")
    await bot.stop()
    assert [0, 64, 10] not in [record["position"] for record in bot.records("placed.jsonl")]

    await bot.start()
    assert await ends(bot, "dig", (0, 64, 10)) == SOMEONES
    assert await ends(bot, "dig", (0, 63, -6)) == ("verified", "dug")
    assert [each.position for each in await world.changes(by=NAME)] == [(0, 63, -6)]
    assert any("are lost" in record["text"] for record in bot.journal("tell_operator"))


async def test_what_changed_while_it_was_offline_or_elsewhere_is_found(world, bot):
    await equip(world, bot, "diamond_shovel", "dirt")
    assert await ends(bot, "place", (3, 64, 3), item="dirt") == ("verified", "placed")
    assert await ends(bot, "place", (-3, 64, -3), item="dirt") == ("verified", "placed")
    await bot.stop(kill=True)
    await world.set_blocks({(12, 64, 0): "dirt", (0, 63, 12): "gravel", (3, 64, 3): "clay", (-3, 64, -5): "snow"})

    await bot.start()
    for at in ((12, 64, 0), (0, 63, 12), (3, 64, 3)):
        assert await ends(bot, "dig", at) == SOMEONES
    assert await ends(bot, "dig", (-3, 64, -3)) == ("verified", "dug")
    assert await ends(bot, "dig", (-3, 63, -6)) == ("verified", "dug")

    async def is_far():
        return (await bot.verb("status"))["position"][0] > 300

    await world.teleport(NAME, (400, 64, 0))
    await eventually(is_far)
    await eventually(lambda: ends(bot, "block_at", (-12, 64, 4)), ("failed", "out_of_range"))
    await world.set_block((-12, 64, 4), "dirt")
    await world.teleport(NAME, (-10, 64, 0))
    await eventually(lambda: [-12, 64, 4] in [record["position"] for record in bot.records("placed.jsonl")])
    assert await ends(bot, "dig", (-12, 64, 4)) == SOMEONES
    assert [each.position for each in await world.changes(by=NAME) if each.after == "air"] == [
        (-3, 64, -3),
        (-3, 63, -6),
    ]


@pytest.mark.parametrize(
    ("column", "placed"),
    [
        ([("air", "dirt")], True),
        ([("water", "stone")], True),
        ([("short_grass", "snow_block")], True),
        ([("grass_block", "stone")], True),
        ([("stone", "diamond_ore")], True),
        ([("air", "sand")], True),
        ([("air", "sand"), ("stone", "air")], True),
        ([("air", "sand"), ("sand", "air")], False),
        ([("air", "gravel"), ("", "air")], False),
        ([("", "diamond_ore")], False),
        ([("air", "snow")], False),
        ([("water", "ice")], False),
        ([("air", "water")], False),
        ([("lava", "obsidian")], False),
        ([("air", "oak_log")], False),
        ([("air", "oak_leaves")], False),
        ([("air", "pumpkin")], False),
        ([("air", "brown_mushroom")], False),
        ([("dirt", "grass_block")], False),
        ([("farmland", "dirt")], False),
        ([("stone", "sculk")], False),
    ],
    ids=str,
)
def test_only_what_nature_would_not_have_done_counts(column, placed):
    changes = [Change((0, y, 0), before, after) for y, (before, after) in enumerate(column)]
    assert placed_unseen(changes) == changes[:1] * placed


def skin_with(name, x=0):
    return ChunkSurface("overworld", x, 0, 64, ("", "air", name), zlib.compress(bytes([2]).ljust(256, b"\1")))


def looks(folder):
    """As a bot that has just started. Returns its look at a chunk with one block, which gives what is someone's."""
    ledger, placements = Ledger(folder / "ledger.jsonl", Clock()), Placements(folder / "placed.jsonl", Clock())
    journal = Journal(folder / "journal", Clock(), Secrets([]))
    catching_up = MissedChanges(None, ledger, placements, SeenGround(folder / "ground.sqlite"), journal)

    def look(name):
        skin = skin_with(name)
        chunk = {"x": 0, "z": 0, "watched": False, "bottom": 64, "names": skin.names, "cells": b64encode(skin.packed)}
        catching_up.follow(Event("ground_seen", {"dimension": "overworld", "chunks": [chunk]}))
        return placements.standing.get("overworld", (0, 64, 0))

    return look


def test_the_record_waits_for_placements_that_could_not_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr(backlog, "_waiting", {})
    look = looks(tmp_path)
    assert look("short_grass") is None
    (tmp_path / "placed.jsonl").mkdir()
    assert look("dirt") == "dirt"
    backlog._waiting.clear()
    (tmp_path / "placed.jsonl").rmdir()
    assert looks(tmp_path)("dirt") == "dirt"
    assert looks(tmp_path)("short_grass") is None


def test_the_block_that_it_was_placing_when_it_was_killed_is_not_taken_for_anothers(tmp_path):
    assert looks(tmp_path)("short_grass") is None
    Ledger(tmp_path / "ledger.jsonl", Clock()).intend(Edit("job", "overworld", (0, 64, 0), "short_grass", "dirt"))
    assert looks(tmp_path)("dirt") is None
    assert looks(tmp_path)("stone") == "stone"


def test_the_record_is_bounded_and_outlasts_a_full_disk_and_damage(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(seen_ground, "MOST_CHUNKS", 3)
    ground = SeenGround(path := tmp_path / "ground.sqlite")

    def see(*chunks):
        for x in chunks:
            ground.note(skin_with("dirt", x))
            ground.save()
        return [x for x in range(9) if SeenGround(path).recall(("overworld", x, 0))]

    assert see(0, 1, 2, 0, 3) == [0, 2, 3]
    with files_no_larger_than(0):
        assert see(4) == [0, 2, 3]
    assert see(5) == [3, 4, 5]
    path.write_bytes(b"damaged" * 999)
    assert see(6, 7) == [6, 7]
    assert "ground.sqlite is damaged" in caplog.text
