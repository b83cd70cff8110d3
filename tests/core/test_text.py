"""Text that stays text."""

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from crofter.core.text import escape_markdown


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("ab_*`[]()<>!#&;:/\\~|\n "))
@example("![x](http://a) <b>bold</b> __x__ snake_case &amp;")
def test_escaped_text_renders_as_itself(text):
    _, inline, _ = MarkdownIt().enable("strikethrough").parse(f"They said {escape_markdown(text)}.")
    assert [(token.type, token.content) for token in inline.children] == [
        ("text", f"They said {' '.join(text.split())}.")
    ]
