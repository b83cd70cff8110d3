"""Reads the text and YAML that people and models write, and words what is wrong with it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from crofter.core.errors import UsageError, did_you_mean

LARGEST_DOCUMENT = 256 * 1024

M = TypeVar("M", bound=BaseModel)


class Strict(BaseModel):
    """A mapping in which a mistyped key is an error, with a suggestion."""

    # Most actions are never called in a given run, and building them all would slow each start.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data:
            if key not in known:
                hint = did_you_mean(str(key), known) or f" (known: {', '.join(known) or 'none'})"
                problem = "unknown key {shown}{hint}"
                raise PydanticCustomError(
                    "unknown_key", problem, {"key": str(key), "shown": repr(str(key)[:40]), "hint": hint}
                )
        # A key with nothing after it, as when all its items are commented out, means the default.
        return {key: value for key, value in data.items() if value is not None}


def decode(content: bytes, name: str, largest: int = LARGEST_DOCUMENT) -> str:
    if len(content) > largest:
        raise UsageError(f"{name} is larger than {largest // 1024} KB; shorten it.")
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    try:
        return content.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{name}, line {line}: this is not UTF-8 text; save the file as UTF-8.") from None


def read_text(path: Path) -> str:
    """The file's text, or nothing when there is no such file."""
    try:
        with path.open("rb") as file:
            return decode(file.read(LARGEST_DOCUMENT + 1), path.name)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise UsageError(f"Cannot read {path} ({error.strerror}); check the file and its permissions.") from None


class _Loader(yaml.SafeLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        # A few aliases can unfold into gigabytes.
        if self.check_event(yaml.AliasEvent):
            alias = self.peek_event()  # type: ignore[no-untyped-call]
            raise yaml.MarkedYAMLError(problem="aliases (*name) are not supported", problem_mark=alias.start_mark)
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        # PyYAML lets the last of two equal keys win, which would silently drop a rule.
        seen: set[str] = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} appears twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def load_yaml(text: str, name: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = "a tab is not allowed here, only spaces" if "'\\t'" in str(error.problem) else error.problem
        raise UsageError(f"{name}{line}: {problem}; mend the YAML there.") from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise UsageError(f"{name} is not readable YAML ({str(error).splitlines()[0]}); mend it.") from None


def parse_yaml(model: type[M], text: str, name: str) -> M:
    data = load_yaml(text, name)
    try:
        return model.model_validate({} if data is None else data)
    except ValidationError as error:
        first = error.errors()[0]
        unknown = [first["ctx"]["key"]] if first["type"] == "unknown_key" else []
        line = _line_of(yaml.compose(text, _Loader), [*first["loc"], *unknown])
        raise UsageError(f"{name}{f', line {line}' if line else ''}: {explain(error)}.") from None


def explain(error: ValidationError) -> str:
    """The first thing wrong, as a clause. The value is left out, since it may be a secret."""
    first = error.errors()[0]
    where = ".".join(str(part) for part in first["loc"] if not isinstance(part, int))
    if first["type"] == "missing":
        return f"{where} is missing"
    problem = first["msg"].removeprefix("Value error, ")
    if first["type"] in ("model_type", "dict_type"):
        problem = "Input should be a mapping of `key: value`"
    elif first["type"] in ("tuple_type", "frozen_set_type"):
        problem = "Input should be a list, such as [one, two]"
    if problem.startswith(("Input ", "String ", "List ", "Tuple ")):
        return f"{where or 'it'} {problem.partition(' ')[2]}"
    return f"{where}: {problem}" if where else problem


def _line_of(node: yaml.Node | None, location: Iterable[int | str]) -> int | None:
    line = None
    for part in location:
        if isinstance(node, yaml.MappingNode):
            named, node = next((pair for pair in node.value if pair[0].value == part), (None, None))
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            named = node = node.value[part]
        else:
            break
        line = named.start_mark.line + 1 if named else line
    return line
