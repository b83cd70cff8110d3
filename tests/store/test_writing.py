"""What a crash, a short write or another release leaves in a file costs nothing else."""

import contextlib
import json
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from crofter.store import disk, json_file, lines
from tests.support.cases import cases


class Score(BaseModel):
    points: int = 0


def numbers(path):
    """Read strictly, as a person's own tool would."""
    return [json.loads(line)["n"] for line in path.read_bytes().splitlines()]


@contextlib.contextmanager
def files_no_larger_than(size):
    """The kernel then cuts a write short, as on a full disk."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@cases("before", {"first line": [], "later line": [1]})
def test_a_line_torn_at_any_byte_is_set_aside_and_the_next_is_whole(tmp_path, before):
    whole = '{"n": 2, "text": "привет\u2028", "v": 1}'.encode()
    for length in range(1, len(whole) + 1):
        path, is_torn = tmp_path / f"{length}.jsonl", length < len(whole)
        path.write_bytes(b'{"n": 1, "v": 1}\n' * len(before) + whole[:length])
        counted = [record["n"] for record in lines.read(path)]
        lines.append(path, {"n": 3}, sync=False)
        assert numbers(path) == [*counted, 3] == [*before, *([] if is_torn else [2]), 3]
        kept = [each.read_bytes() for each in tmp_path.glob(f"{length}.jsonl.torn")]
        assert kept == [whole[:length] + b"\n"] * is_torn


def test_long_tears_and_the_zeros_of_a_power_cut_are_all_kept_and_told_of(tmp_path, caplog):
    path, tears = tmp_path / "day.md", [b"- I gave " + b"6" * 9000, bytes(5000)]
    for tear in tears:
        with path.open("ab") as file:
            file.write(tear)
        lines.append_text(path, "- whole")
    assert path.read_text() == "- whole\n- whole\n"
    assert (tmp_path / "day.md.torn").read_bytes().splitlines() == tears
    assert "day.md was cut short; it is kept in day.md.torn" in caplog.text


def test_a_short_write_is_taken_back(tmp_path):
    path, whole = tmp_path / "records.jsonl", tmp_path / "score.json"
    lines.append(path, {"n": 1})
    json_file.commit(whole, Score(points=1))
    with files_no_larger_than(path.stat().st_size + 5):
        with pytest.raises(disk.CannotWrite, match=r"records\.jsonl"):
            lines.append(path, {"n": 2})
        with pytest.raises(disk.CannotWrite, match=r"score\.json"):
            json_file.commit(whole, Score(points=10**30))
    lines.append(path, {"n": 3})
    assert (numbers(path), json_file.read(whole, Score).points) == ([1, 3], 1)
    assert sorted(tmp_path.iterdir()) == [path, whole]


def test_writers_of_one_file_take_turns(tmp_path):
    def write(n):
        disk.replace(tmp_path / "whole", bytes([n]) * 100_000, sync=False)
        lines.append(tmp_path / "records.jsonl", {"n": n, "text": "x" * 100_000}, sync=False)
        return len(set(content := (tmp_path / "whole").read_bytes())), len(content)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write, range(60))) == {(1, 100_000)}
    assert sorted(numbers(tmp_path / "records.jsonl")) == [*range(60)]
    assert [record["n"] for record in lines.find(tmp_path / "records.jsonl", '"n": 59,')] == [59]


@cases(
    "damage",
    {
        "empty": b"",
        "cut short": b'{"points": 4',
        "wrong field": b'{"points": "many"}',
        "not an object": b"[]",
        "binary": b"\xff\x00",
        "too deep": b"[" * 2000,
    },
)
def test_a_damaged_json_file_is_named_and_kept(tmp_path, caplog, damage):
    path = tmp_path / "score.json"
    path.write_bytes(damage)
    assert json_file.read(path, Score) == Score()
    assert "score.json is damaged, so a new one is started; the old one is score.json.damaged-1" in caplog.text
    path.write_bytes(damage + b"?")
    json_file.write(path, Score(points=5))
    assert json_file.read(path, Score).points == 5
    assert [each.read_bytes() for each in sorted(tmp_path.glob("*.damaged-*"))] == [damage, damage + b"?"]


@cases("ending", {"no newline": "", "whole": "\n", "torn": '\n{"torn'})
def test_a_newer_file_is_neither_read_nor_changed(tmp_path, ending, subtests):
    records, whole, newer = tmp_path / "records.jsonl", tmp_path / "score.json", json.dumps({"v": disk.FORMAT + 1})
    records.write_text(newer + ending)
    whole.write_text(newer)
    for case, attempt in {
        "read lines": lambda: list(lines.read(records)),
        "append": lambda: lines.append(records, {"n": 1}),
        "rewrite": lambda: lines.rewrite(records, []),
        "read JSON": lambda: json_file.read(whole, Score),
        "write JSON": lambda: json_file.write(whole, Score()),
    }.items():
        with (
            subtests.test(case),
            pytest.raises(disk.TooNew, match=r"(records\.jsonl|score\.json) was written by a newer Crofter"),
        ):
            attempt()
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {records: newer + ending, whole: newer}
