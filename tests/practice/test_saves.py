import json
import signal
import subprocess

import pytest

from tests.practice.probe import Refused, survey
from tests.practice.regions import chunk, write_world
from tests.support.cases import cases

SPOT = (-3, 200, 20)
ITS_CHUNK = [(-1, 1)]


def put(name):
    return [{"at": SPOT, "name": name}]


def test_changes_last_between_runs_and_the_save_remembers_its_seed(tmp_path):
    chunks = [*ITS_CHUNK, (5, 5)]
    first = survey({"seed": 9, "saveDir": tmp_path}, edits=put("gold_block"), chunks=chunks)
    later = survey({"saveDir": tmp_path}, chunks=chunks)
    assert later.name(*SPOT) == "gold_block"
    assert (later.chunks, later.spawn) == (first.chunks, first.spawn)


def test_without_a_save_folder_changes_last_for_the_run_and_leave_no_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert survey({"flat": True}, edits=put("gold_block"), chunks=ITS_CHUNK).name(*SPOT) == "gold_block"
    assert list(tmp_path.iterdir()) == []


def test_a_kill_in_the_middle_of_a_write_leaves_the_earlier_save(tmp_path):
    options = {"flat": True, "saveDir": tmp_path}
    survey(options, edits=put("gold_block"))
    with pytest.raises(subprocess.CalledProcessError) as killed:
        survey(options, edits=put("dirt"), dieWhileSaving=True)
    assert killed.value.returncode == -signal.SIGKILL
    assert survey(options, chunks=ITS_CHUNK).name(*SPOT) == "gold_block"


@cases("other, named", {"other seed": ({"seed": 2}, "seed 2"), "flat": ({"flat": True}, "flat ground")})
def test_a_save_is_never_mixed_with_other_terrain(tmp_path, other, named):
    survey({"seed": 1, "saveDir": tmp_path})
    with pytest.raises(Refused, match=f"made from seed 1, not {named}"):
        survey({**other, "saveDir": tmp_path})


def test_a_save_is_never_mixed_with_a_source_that_has_changed(tmp_path):
    options = {"source": tmp_path / "world", "saveDir": tmp_path / "save"}
    write_world(options["source"], {(0, 0): chunk()})
    survey(options)
    with pytest.raises(Refused, match="made from the world in"):
        survey({"saveDir": options["saveDir"]})
    write_world(options["source"], {(0, 0): chunk(), (1, 0): chunk()})
    with pytest.raises(Refused, match="has been played since"):
        survey(options)


def test_a_save_inside_the_source_is_refused(tmp_path):
    write_world(tmp_path, {(0, 0): chunk()})
    with pytest.raises(Refused, match="never written to"):
        survey({"source": tmp_path, "saveDir": tmp_path / "save"})
    assert not (tmp_path / "save").exists()


def test_a_save_from_a_newer_version_is_refused_and_left_alone(tmp_path):
    record = tmp_path / "terrain.json"
    record.write_text(json.dumps({"format": 99}))
    with pytest.raises(Refused, match=r"save format 99.*upgrade"):
        survey({"saveDir": tmp_path})
    assert json.loads(record.read_text()) == {"format": 99}


@pytest.mark.parametrize("file", ["terrain.json", "chunks/-1.1.gz"])
def test_a_damaged_save_is_named(tmp_path, file):
    options = {"flat": True, "saveDir": tmp_path}
    survey(options, edits=put("gold_block"))
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:30])
    with pytest.raises(Refused, match=f"{file} is .*damaged; restore it"):
        survey(options, chunks=ITS_CHUNK)
