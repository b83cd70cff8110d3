"""Reads SKILL.md as any agent writes it. Of its front matter, only the name and the description count."""

import re
from typing import Any

from yaml.reader import Reader

from crofter.core.errors import UsageError
from crofter.core.plain_yaml import load_yaml

LONGEST_DESCRIPTION = 1024
_READ = ("name", "description")
_FRONT = re.compile(r"\A(?P<front>\ufeff?\s*---[^\S\n]*\n.*?)^---[^\S\n]*$", re.DOTALL | re.MULTILINE)
# A key at the margin, and the lines up to the next one.
_ENTRY = re.compile(r"^(?P<key>[\w-]+)[^\S\n]*:(?P<value>.*(?:\n(?![\w-]+[^\S\n]*:).*)*)", re.MULTILINE)


def read_body(guide: str) -> str:
    return _FRONT.sub("", guide, count=1).strip()


def read_description(name: str, guide: str) -> str:
    """Raises `UsageError` where there is none, or the file is another skill's."""
    if not (match := _FRONT.match(guide)):
        raise _error("", "", "it must begin with a name and a description between `---` lines")
    text = match["front"].removeprefix("\ufeff")
    front = _read(text)
    # Some agents leave the name to the folder, and some write it as a title.
    if front.get("name") is not None and re.sub(r"[\s_]+", "-", str(front["name"]).strip().lower()) != name:
        raise _error(text, "name", f"the name must be {name}, like the folder")
    description = front.get("description")
    if not (isinstance(description, str) and 0 < len(description.strip()) <= LONGEST_DESCRIPTION):
        raise _error(text, "description", f"the description must be text of 1 to {LONGEST_DESCRIPTION} characters")
    return " ".join(description.split())


def _read(text: str) -> dict[str, Any]:
    try:
        front = load_yaml(text, "SKILL.md")
    except UsageError:
        # Much front matter is not quite YAML, as with a colon in the description or `globs: *.py`.
        entries = [entry for entry in _ENTRY.finditer(text) if entry["key"].lower() in _READ]
        front = {entry["key"].lower(): _value(entry["value"]) for entry in entries}
        if "description" not in front or len(front) < len(entries):
            raise
    return {str(key).lower(): value for key, value in front.items()} if isinstance(front, dict) else {}


def _value(written: str) -> Any:
    """As YAML where it is that, and else as it stands."""
    try:
        return load_yaml(f"value: {written}", "SKILL.md")["value"]
    except UsageError:
        lines = [line for line in written.split("\n") if not line.startswith("#")]
        text = " ".join(" ".join(lines).split())
        return None if Reader.NON_PRINTABLE.search(text) else re.sub(r"^[|>][+-]? ", "", text)


def _error(text: str, key: str, problem: str) -> UsageError:
    found = re.search(rf"^[^\S\n]*{key}[^\S\n]*:", text, re.MULTILINE | re.IGNORECASE)
    line = text.count("\n", 0, found.start()) + 1 if found else 1
    return UsageError(f"SKILL.md, line {line}: {problem}.")
