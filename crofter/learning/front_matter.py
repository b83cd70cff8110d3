"""The front matter of SKILL.md, held to the Agent Skills format so that `agentskills validate` passes every skill."""

import re

import yaml

from crofter.core.documents import load_yaml
from crofter.core.errors import UsageError

_KEYS = ("name", "description", "license", "allowed-tools", "metadata", "compatibility")
_LONGEST = {"description": 1024, "compatibility": 500}
# The reference reader takes a strict subset of YAML, without these.
_NOT_STRICT = (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken, yaml.AnchorToken, yaml.TagToken)


def read_description(name: str, guide: str) -> str:
    """Raises `UsageError` for anything outside the format."""
    # The opening line is kept, so that an error's line number is the file's.
    match = re.match(r"---[ \t]*\n.*?(?=^---[ \t]*$)", guide, re.DOTALL | re.MULTILINE)
    front = load_yaml(match[0], "SKILL.md") if match else None
    if not match or not isinstance(front, dict) or not isinstance(front.get("description"), str):
        raise UsageError("SKILL.md must begin with a name and a description between `---` lines.")
    if str(front.get("name")) != name:
        raise UsageError(f"SKILL.md: the name must be {name}, like the folder.")
    if unknown := [key for key in front if key not in _KEYS]:
        raise UsageError(f"SKILL.md: {str(unknown[0])[:40]!r} is not a key of Agent Skills; put it under `metadata`.")
    for key, longest in _LONGEST.items():
        if key in front and not (isinstance(front[key], str) and front[key].strip() and len(front[key]) <= longest):
            raise UsageError(f"SKILL.md: the {key} must be text of 1 to {longest} characters.")
    if "---" in match[0][3:]:
        raise UsageError("SKILL.md: other readers end the front matter at any three hyphens; use fewer.")
    if re.search(r"[\[{&!]", match[0]) and any(isinstance(token, _NOT_STRICT) for token in yaml.scan(match[0])):
        raise UsageError("SKILL.md: the front matter takes no [lists], {mappings}, anchors or tags; use plain lines.")
    return " ".join(front["description"].split())
