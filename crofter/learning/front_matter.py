"""The front matter of SKILL.md, held to the Agent Skills format so that `agentskills validate` passes every skill."""

import re

import yaml

from crofter.core.errors import UsageError, did_you_mean
from crofter.core.plain_yaml import line_of, load_yaml

_KEYS = ("name", "description", "license", "allowed-tools", "metadata", "compatibility")
_LONGEST = {"description": 1024, "compatibility": 500}
# The reference reader takes a strict subset of YAML, without these.
_NOT_STRICT = (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken, yaml.AnchorToken)


def read_description(name: str, guide: str) -> str:
    """Raises `UsageError` for anything outside the format."""
    # The opening line is kept, so that an error's line number is the file's.
    match = re.match(r"---[ \t]*\n.*?(?=^---[ \t]*$)", guide, re.DOTALL | re.MULTILINE)
    front = load_yaml(match[0], "SKILL.md") if match else None
    if not match or not isinstance(front, dict):
        raise _fault(1, "it must begin with a name and a description between `---` lines")
    text = match[0]
    if unknown := [str(key) for key in front if key not in _KEYS]:
        remedy = did_you_mean(unknown[0], _KEYS) or "; put it under `metadata`"
        raise _fault(line_of(text, unknown[:1]), f"{unknown[0][:40]!r} is not a key of Agent Skills{remedy}")
    if str(front.get("name")) != name:
        raise _fault(line_of(text, ["name"]), f"the name must be {name}, like the folder")
    front.setdefault("description", None)
    for key, longest in _LONGEST.items():
        if key in front and not (isinstance(front[key], str) and front[key].strip() and len(front[key]) <= longest):
            raise _fault(line_of(text, [key]), f"the {key} must be text of 1 to {longest} characters")
    _check_for_other_readers(text)
    return " ".join(front["description"].split())


def _check_for_other_readers(text: str) -> None:
    if (hyphens := text.find("---", 3)) > 0:
        line = text.count("\n", 0, hyphens) + 1
        raise _fault(line, "other readers end the front matter at any three hyphens; use fewer")
    try:
        # Like theirs, PyYAML's own scanner takes a tab only within quotes.
        for token in yaml.scan(text[3:]) if re.search(r"[\[{&\t]", text) else ():
            if isinstance(token, _NOT_STRICT):
                problem = "the front matter takes no [lists], {mappings} or anchors; use plain lines"
                raise _fault(token.start_mark.line + 1, problem)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _fault(line, "other readers refuse a tab in the front matter; use spaces") from None


def _fault(line: int, problem: str) -> UsageError:
    return UsageError(f"SKILL.md, line {line}: {problem}.")
