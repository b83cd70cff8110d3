"""Chat packets in each shape that they have had, from a minecraft-protocol server to the bridge's offline."""

import json
import subprocess
from pathlib import Path

import pytest

from crofter.body import versions
from crofter.core.node import node_binary, node_environment
from tests.body.offline_body import OfflineBody


def converse(version):
    command = [node_binary(), Path(__file__).with_name("chat_versions.js"), version]
    done = subprocess.run(command, env=node_environment("bridge"), capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return [OfflineBody().gist(**line) for line in json.loads(done.stdout.splitlines()[-1])]


@pytest.mark.parametrize("version", ["1.16.5", "1.19", "1.19.2", "1.20.1", "1.20.4", "1.21.11", "newest"])
def test_the_speaker_comes_from_the_packet(version):
    gists = converse(versions.newest().name if version == "newest" else version)
    assert gists == [
        ("Alex", "hello", "verified"),
        ("Alex", "psst", "verified", "private"),
        ("Alex", "waves", "verified", "emote"),
        ("Alex", "only the body", "verified"),
        ("Alex", "from a plugin"),
        "notice",
    ]


def test_before_packets_had_a_sender_only_the_games_own_public_chat_is_verified():
    assert converse("1.14.4") == [
        ("Alex", "hello", "verified"),
        ("Sam", "psst", "private"),
        ("Alex", "waves", "verified", "emote"),
        "notice",
        ("Alex", "from a plugin"),
        "notice",
    ]
