"""One version of a skill: the files of its folder, read and understood."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import yaml

from crofter.core.documents import parse_yaml
from crofter.core.errors import UsageError
from crofter.core.plain_yaml import line_of
from crofter.core.text import escape_markdown
from crofter.learning.files.code import Parameter, read_code
from crofter.learning.files.contract import Contract, GoalError
from crofter.learning.files.front_matter import read_body, read_description

GUIDE, CODE, CONTRACT, EVIDENCE = "SKILL.md", "skill.py", "contract.yaml", "evidence.jsonl"
DEFINING_FILES = (GUIDE, CODE, CONTRACT)
_SAMPLE_VALUES = {int: 1, float: 1.0, str: "stone", bool: True}


def check_name(name: str) -> str:
    """A name becomes a folder and a branch, so it must not be able to point anywhere else."""
    if len(name) > 64 or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise UsageError(f"{name[:70]!r} is not a skill name; use lower-case words and hyphens, as in gather-sand.")
    return name


def guide_text(name: str, description: str, body: str) -> str:
    """SKILL.md in the Agent Skills format. Three hyphens would end its front matter for most readers."""
    line = "".join(letter for letter in " ".join(description.split()) if letter.isprintable())
    front = {"name": name, "description": re.sub(r"-{3,}", "-", line).strip()[:1024] or name}
    return f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=2000)}---\n\n{body.strip()}\n"


def quoted_request(who: str, request: str) -> str:
    return f"## Request\n\n{escape_markdown(who)} asked:\n\n> {escape_markdown(request)}"


@dataclass(frozen=True)
class Program:
    code: str
    contract: Contract
    parameters: tuple[Parameter, ...]
    uses: frozenset[str]
    """The names that the code takes from `bot`."""


@dataclass(frozen=True)
class Skill:
    """Its files are parsed when first needed, so that a large library costs little at the start."""

    name: str
    files: Mapping[str, str]
    unreadable: str | None = None
    """Why the files could not even be read as text."""

    @classmethod
    def read(cls, name: str, files: Mapping[str, str]) -> "Skill":
        """Never raises: what is wrong with a broken skill is its `problem`."""
        return cls(name, files)

    @cached_property
    def _parsed(self) -> tuple[str, Program | None, str | None]:
        if self.unreadable:
            return "", None, self.unreadable
        try:
            return _description(check_name(self.name), self.files), _program(self.files), None
        except UsageError as error:
            return "", None, str(error)

    @property
    def description(self) -> str:
        return self._parsed[0]

    @property
    def body(self) -> str:
        """All that SKILL.md says below its front matter."""
        return read_body(self.files.get(GUIDE, ""))

    @property
    def program(self) -> Program | None:
        """None for guidance, which is a SKILL.md alone, and for a broken skill."""
        return self._parsed[1]

    @property
    def problem(self) -> str | None:
        return self._parsed[2]

    @property
    def has_code(self) -> bool:
        return CODE in self.files or CONTRACT in self.files

    @cached_property
    def digest(self) -> str:
        """Evidence belongs to this: the code and the contract, and not the prose."""
        return self._hash((CODE, CONTRACT)) if self.has_code else self.revision

    @cached_property
    def revision(self) -> str:
        """Review belongs to this: everything that a reviewer reads."""
        return self._hash(DEFINING_FILES)

    @property
    def usage(self) -> str:
        return " ".join([self.name, *map(str, self.program.parameters if self.program else ())])

    def _hash(self, files: tuple[str, ...]) -> str:
        content = "\0".join(self.files.get(file, "") for file in files)
        return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]


def _description(name: str, files: Mapping[str, str]) -> str:
    if GUIDE not in files:
        raise UsageError(f"{GUIDE} is missing; add it, with a name and a description between `---` lines.")
    return read_description(name, files[GUIDE])


def _program(files: Mapping[str, str]) -> Program | None:
    if CODE not in files and CONTRACT not in files:
        return None
    if missing := {CODE, CONTRACT} - files.keys():
        raise UsageError(f"{missing.pop()} is missing; code and a contract come together.")
    contract = parse_yaml(Contract, files[CONTRACT], CONTRACT)
    parameters, uses = read_code(files[CODE])
    samples = {each.name: _SAMPLE_VALUES[each.type] if each.default is None else each.default for each in parameters}
    try:
        contract.goals(samples)
    except GoalError as error:
        raise UsageError(f"{CONTRACT}, line {line_of(files[CONTRACT], error.location)}: {error.problem}.") from None
    return Program(files[CODE], contract, parameters, frozenset(uses))
