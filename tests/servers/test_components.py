"""Minestom writes an item with each component, and other packets whose ids shift; the bridge's parser reads them."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.bridge.test_layouts import read_with_the_bridge
from tests.servers.build import RELEASES, class_path, java_program

HERE = Path(__file__).parent
# Minestom writes these otherwise than ViaVersion reads them. We follow ViaVersion, in tests/bridge/test_layouts.py.
DISPUTED = {
    "26.2": {"recipes", "jukebox_playable"},
    "26.1": {"recipes", "jukebox_playable", "bees", "provides_banner_patterns"},
    "1.21.11": {"recipes", "bees", "damage_type", "chicken/variant", "zombie_nautilus/variant"},
}
NAME_IN = {
    "Slot": lambda item: item["components"][0]["type"],
    "packet_world_particles": lambda packet: packet["particle"]["type"].replace("detected_player", "detection"),
    "packet_entity_update_attributes": lambda packet: packet["properties"][0]["key"].rpartition(".")[2],
    "packet_teams": lambda packet: packet["team"] if "[Farm]" in str(packet["prefix"]) else packet,
}


@pytest.mark.parametrize("version", RELEASES)
def test_the_bridge_reads_what_minestom_writes(version):
    command = [java_program("java"), "-cp", class_path(version), HERE / "Samples.java", HERE / "components.json"]
    written = json.loads(subprocess.check_output(command).splitlines()[-1])
    read = read_with_the_bridge(version, written)

    assert not written["untried"], "components.json needs a value for each"
    problems = {each["name"]: each["problem"] for each in read["samples"] if "problem" in each}
    assert problems.keys() == DISPUTED[version], problems
    whole = [each for each in read["samples"] if "value" in each]
    assert [NAME_IN[each["type"]](each["value"]) for each in whole] == [each["name"] for each in whole]
    for table in ("states", "items", "entities"):
        assert [
            (theirs, ours) for theirs, ours in zip(written[table], read[table], strict=True) if theirs != ours
        ] == []
