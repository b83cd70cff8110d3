"""Files that survive a crash, and text that stays text."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from crofter.core.errors import CrofterError
from crofter.store import lines
from crofter.store.markdown import inert


def test_a_torn_last_line_costs_only_itself(tmp_path):
    path = tmp_path / "records.jsonl"
    lines.append(path, {"n": 1, "text": "привет\u2028"})
    path.write_bytes(path.read_bytes() + '{"n": 2, "text": "пр'.encode()[:-1])
    lines.append(path, {"n": 3})
    assert [record["n"] for record in lines.read(path)] == [1, 3]


def test_a_newer_format_is_not_misread(tmp_path):
    (tmp_path / "records.jsonl").write_text(json.dumps({"v": lines.FORMAT + 1}))
    with pytest.raises(CrofterError, match="newer Crofter"):
        list(lines.read(tmp_path / "records.jsonl"))


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("ab_*`[]()<>!#&;:/\\~|\n "))
@example("![x](http://a) <b>bold</b> __x__ snake_case &amp;")
def test_inert_text_renders_as_itself(text):
    _, inline, _ = MarkdownIt().enable("strikethrough").parse(f"They said {inert(text)}.")
    assert [(token.type, token.content) for token in inline.children] == [
        ("text", f"They said {' '.join(text.split())}.")
    ]
