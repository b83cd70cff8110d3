"""Loads YAML with PyYAML, without YAML 1.1's surprising types, aliases, tags or repeated keys. Errors name the line."""

import re
from collections.abc import Iterable
from typing import Any, ClassVar

import yaml

from crofter.core.errors import UsageError

DEEPEST_NESTING = 32
_TOO_DEEP = f"this is nested more than {DEEPEST_NESTING} deep; flatten it"

# PyYAML follows YAML 1.1, in which 010 is 8, 1:30 is 90 and `no` is false. Here those stay text.
_UNQUOTED = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,99})",
    "float": r"[-+]?[0-9]+\.[0-9]*([eE][-+][0-9]+)?",
}


# Unlike the pure Python parser, libyaml takes a tab after a key or a value.
class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(f"tag:yaml.org,2002:{kind}", re.compile(rf"({form})\Z")) for kind, form in _UNQUOTED.items()]
    }

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        # PyYAML lets the last of two equal keys win, which would silently drop a rule.
        seen: set[str] = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _refusal(key, "a key must be plain text; put quotes round a value that has {braces}")
            if key.value in seen:
                raise _refusal(key, f"{key.value!r} appears twice; join the two, or remove one")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Refusal(yaml.MarkedYAMLError):
    """Its problem comes with the remedy."""


def _refusal(at: Any, problem: str) -> _Refusal:
    return _Refusal(problem=problem, problem_mark=at.start_mark)


def load_yaml(text: str, name: str) -> Any:
    text = _without_harmless_tabs(text)
    try:
        _check_shape(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        raise UsageError(f"{name}, {_described(error, text)}.") from None
    except (yaml.reader.ReaderError, UnicodeEncodeError):
        odd = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, odd.start() if odd else 0) + 1
        raise UsageError(f"{name}, line {line}: there is a control character here; remove it.") from None


def line_of(text: str, location: Iterable[int | str]) -> int:
    """In readable YAML, the line of what these keys and indexes lead to, or as near to it as they go."""
    node = yaml.compose(_without_harmless_tabs(text), _Loader)
    line: int = node.start_mark.line if node else 0
    for part in location:
        if isinstance(node, yaml.MappingNode):
            named, node = next((pair for pair in node.value if pair[0].value == str(part)), (None, None))
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            named = node = node.value[part]
        else:
            break
        line = named.start_mark.line if named else line
    return line + 1


def _without_harmless_tabs(text: str) -> str:
    """libyaml refuses a tab even before a comment or on an empty line, where it indents nothing."""
    return re.sub(r"(?m)^\t[ \t]*(?=#|$)", "", text)


def _check_shape(text: str) -> None:
    """Before anything is built: a few aliases can unfold into gigabytes, and deep nesting overruns the stack."""
    depth = documents = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        documents += isinstance(event, yaml.DocumentStartEvent)
        if depth > DEEPEST_NESTING:
            raise _refusal(event, _TOO_DEEP)
        if documents > 1:
            raise _refusal(event, "`---` begins a second document; remove it")
        if isinstance(event, yaml.AliasEvent):
            raise _refusal(event, "aliases (*name) are not supported; put quotes round a value that begins with *")
        if getattr(event, "tag", None):
            raise _refusal(event, "tags (!name) are not supported; put quotes round a value that begins with !")


def _described(error: yaml.MarkedYAMLError, text: str) -> str:
    lines = text.split("\n")
    at, began = (mark.line if mark else None for mark in (error.problem_mark, error.context_mark))
    # The parser notices a missing colon only at the next line.
    at = min((began if "expected ':'" in str(error.problem) else at) or 0, len(lines) - 1)
    indentation = lines[at].removesuffix(lines[at].lstrip())
    if isinstance(error, _Refusal):
        problem = error.problem
    elif "nesting depth" in str(error.problem):
        # Looking ahead within one line, libyaml may reach a limit of its own first.
        problem = _TOO_DEEP
    elif "\t" in indentation:
        problem = "a tab cannot indent YAML; use spaces"
    elif indentation.strip(" "):
        problem = "this is indented with no-break spaces, as text from a web page is; use plain ones"
    elif lines[at].lstrip().startswith("```"):
        problem = "this is the code fence of a chat or a web page; remove the lines with ```"
    elif pasted := [number for number, line in enumerate(lines[: at + 1]) if re.match(r"[\w -]*[:-]\xa0", line)]:
        at, problem = pasted[0], "this has a no-break space, as text from a web page does; use a plain one"
    else:
        within = f" {error.context} from line {began + 1}" if began is not None and began < at else ""
        problem = f"{error.problem}{within}; check the indentation, and put quotes round a value that has : or *"
    return f"line {at + 1}: {problem}"
