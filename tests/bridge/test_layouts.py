"""Item components that minecraft-data misreads. The bytes are model-written, after the readers in ViaVersion's api/."""

import json
import struct
import subprocess
from pathlib import Path

import pytest

from crofter.body import versions
from crofter.core.node import node_binary, node_environment


def text(words):
    return bytes([len(words)]) + words.encode()


YES, NO = b"\1", b"\0"
FLOAT = struct.pack(">f", 0.5)
TAG = b"\x08\0\2hi"
COMPOUND = b"\x0a\x01\0\1a\1\0"
INLINE = b"\0"
SPEED = b"\1\0\xc8\1" + NO + YES + YES + NO
BEE = COMPOUND + b"\xc8\1\xd8\4"
FOOD = b"\4" + FLOAT + NO + FLOAT
STATE_RANGE = NO + YES + b"\1" + text("age") + NO + YES + text("2") + NO
TAG_SET = b"\0" + text("a:b")

# The component, the first version, the version from which it is otherwise, and the bytes.
LAYOUTS = [
    ("food", "1.20.5", "1.21", FOOD + b"\1" + SPEED + FLOAT),
    ("food", "1.21", "1.21.2", FOOD + NO + b"\1" + SPEED + FLOAT),
    ("potion_contents", "1.20.5", "1.21.2", YES + b"\5" + NO + b"\0"),
    ("potion_contents", "1.21.2", None, YES + b"\5" + NO + b"\0" + NO),
    ("trim", "1.20.5", "1.21.2", INLINE + text("tin") + b"\1" + FLOAT + b"\1\2" + text("b") + TAG + b"\1" + YES),
    ("trim", "1.21.2", "1.21.4", INLINE + text("tin") + b"\1" + FLOAT + b"\1" + text("a") * 2 + TAG + b"\1" + YES),
    ("instrument", "1.20.5", "1.21.2", INLINE + b"\5\x8c\1" + FLOAT),
    ("instrument", "1.21.5", "26.1", YES + b"\3"),
    ("instrument", "26.1", None, b"\3"),
    ("custom_model_data", "1.20.5", "1.21.4", b"\7"),
    ("banner_patterns", "1.20.5", None, b"\1" + INLINE + text("a:b") + text("key") + b"\3"),
    ("written_book_content", "1.20.5", None, text("T") + NO + text("Al") + b"\0\1" + TAG + YES + TAG + YES),
    ("can_break", "1.20.5", "1.21.5", b"\1" + STATE_RANGE + YES + COMPOUND + YES),
    ("can_break", "1.21.5", "1.21.11", b"\1" + STATE_RANGE + YES + COMPOUND + b"\0\1\2" + COMPOUND),
    ("can_break", "1.21.11", None, b"\1" + STATE_RANGE + YES + COMPOUND + b"\0\1" + YES + b"\2" + COMPOUND),
    ("painting/variant", "1.21.5", None, INLINE + b"\2\1" + text("a:b") + YES + TAG + NO),
    ("bees", "1.20.5", "1.21.9", b"\1" + BEE),
    ("bees", "1.21.9", None, b"\1\x0b" + BEE),
    ("jukebox_playable", "1.21.5", "26.1", NO + text("minecraft:cat")),
    ("jukebox_playable", "26.1", None, b"\1"),
    ("provides_trim_material", "26.1", None, b"\3"),
    ("damage_type", "1.21.11", "26.1", YES + b"\0"),
    ("damage_type", "26.1", None, b"\0"),
    ("chicken/variant", "1.21.5", "26.1", YES + b"\0"),
    ("chicken/variant", "26.1", None, b"\0"),
    ("chicken/sound_variant", "26.1", None, b"\0"),
    ("zombie_nautilus/variant", "1.21.11", "26.1", YES + b"\0"),
    ("zombie_nautilus/variant", "26.1", None, b"\0"),
    ("damage_resistant", "26.1", None, TAG_SET),
    ("provides_banner_patterns", "26.1", None, TAG_SET),
    ("blocks_attacks", "26.1", None, FLOAT * 2 + b"\0" + FLOAT * 3 + YES + TAG_SET + NO + NO),
    ("recipes", "1.20.5", None, b"\x09\x08\0\0\0\1\0\3a:b"),
]
WITH_COMPONENTS = [
    "1.20.6",
    "1.21.1",
    "1.21.3",
    "1.21.4",
    "1.21.5",
    "1.21.6",
    "1.21.8",
    "1.21.9",
    "1.21.11",
    "26.1",
    "26.2",
]


def read_with_the_bridge(version, written):
    command = [node_binary(), Path(__file__).parents[1] / "servers/read_samples.js", version]
    given = json.dumps(written).encode()
    return json.loads(subprocess.check_output(command, input=given, env=node_environment("bridge")))


@pytest.mark.parametrize("version", WITH_COMPONENTS)
def test_each_component_is_read_to_its_end(version):
    def has_come(release):
        return release and versions.supported()[release].protocol <= versions.supported()[version].protocol

    samples = [
        {"type": "SlotComponent", "name": name, "hex": data.hex()}
        for name, first, changed, data in LAYOUTS
        if has_come(first) and not has_come(changed)
    ]
    read = read_with_the_bridge(version, {"samples": samples})["samples"]
    assert [each.get("problem") or each["value"]["type"] for each in read] == [each["name"] for each in samples]
