"""Reads the building language into statements. docs/building.md describes it."""

import re
from collections import deque
from dataclasses import dataclass, field

from crofter.blueprints.limits import LONGEST_SIDE, Unbuildable
from crofter.blueprints.states import STEPS
from crofter.core.boxes import Cell

SIZES = {
    "wall": "LENGTHxHEIGHT",
    "floor": "WIDTHxDEPTH",
    "pillar": "HEIGHT",
    "box": "WIDTHxHEIGHTxDEPTH",
    "hollow_box": "WIDTHxHEIGHTxDEPTH",
    "walls": "WIDTHxHEIGHTxDEPTH",
    "line": "LENGTH",
    "cylinder": "DIAMETERxHEIGHT",
    "hollow_cylinder": "DIAMETERxHEIGHT",
    "roof": "WIDTHxDEPTH",
    "opening": "LENGTHxHEIGHT",
    "window": "LENGTHxHEIGHT",
    "clear": "WIDTHxHEIGHTxDEPTH",
}
_DEEPEST = 8
_OPTIONS = ("at", "of", "along", "facing", "rotate", "repeat", "overhang", "to")
_TOKEN = re.compile(r"[{};]|[^\s{};]+")
_ENDS = (";", "}", "")


@dataclass
class Statement:
    kind: str
    """A key of `SIZES`, `block`, `schematic` or `group`."""
    size: tuple[int, ...] = ()
    name: str | None = None
    """Of the block or the schematic."""
    at: Cell = (0, 0, 0)
    to: Cell | None = None
    along: str | None = None
    facing: str | None = None
    overhang: int = 0
    quarters: int = 0
    repeats: list[tuple[int, Cell]] = field(default_factory=list)
    parts: "list[Statement]" = field(default_factory=list)


def is_description(text: str) -> bool:
    """Whether it is everyday words, and not an attempt at the language."""
    tidy = _tidied(text).strip("; ")
    if re.search(rf"[{{\[]|\bat -?\d+,|^(schematic|block) |^({'|'.join(SIZES)}) (-?\d|to -?\d)", tidy):
        return False
    return not re.fullmatch(r"\S*( facing \w+)?", tidy)


def parse(text: str) -> list[Statement]:
    tokens = deque(_TOKEN.findall(_tidied(text)))
    statements = _Reader(tokens).statements(0)
    if tokens:
        raise Unbuildable("there is a } without a {")
    if not statements:
        raise Unbuildable("the shape is empty; try `wall 4x2`")
    return statements


def _tidied(text: str) -> str:
    text = re.sub(r"#.*", "", text.lower()).replace("\n", ";").replace("\N{MULTIPLICATION SIGN}", "x")
    text = re.sub(r" ?([,=]) ?", r"\1", " ".join(text.split()))
    return re.sub(r"\bhollow[ -](?=box|cylinder)", "hollow_", re.sub(r"(?<=\d) ?x ?(?=\d)", "x", text))


class _Reader:
    def __init__(self, tokens: deque[str]) -> None:
        self._tokens = tokens

    def statements(self, depth: int) -> list[Statement]:
        if depth > _DEEPEST:
            raise Unbuildable(f"groups may be nested {_DEEPEST} deep")
        found = []
        while self._next not in ("}", ""):
            if self._next == ";":
                self._take()
            else:
                found.append(self._statement(depth))
        return found

    @property
    def _next(self) -> str:
        return self._tokens[0] if self._tokens else ""

    def _take(self) -> str:
        return self._tokens.popleft() if self._tokens else ""

    def _statement(self, depth: int) -> Statement:
        word = self._take()
        if word == "{":
            statement = Statement("group", parts=self.statements(depth + 1))
            if self._take() != "}":
                raise Unbuildable("there is a { without a }")
        elif word in SIZES:
            statement = Statement(word, () if word == "line" and self._next in _OPTIONS else self._size(word))
        elif word in ("schematic", "block"):
            statement = Statement(word, name=None if self._next in (*_ENDS, *_OPTIONS) else self._take())
        else:
            statement = Statement("block", name=word)
        while self._next not in _ENDS:
            self._option(statement, word)
        if word == "line" and not (statement.size or statement.to):
            raise Unbuildable("line takes a LENGTH, or `to X,Y,Z`")
        return statement

    def _size(self, shape: str) -> tuple[int, ...]:
        form = SIZES[shape]
        sizes = self._match("x".join([r"\d{1,9}"] * len(form.split("x"))), f"{shape} takes a size, {form}")
        size = tuple(map(int, sizes.split("x")))
        if not all(1 <= side <= LONGEST_SIDE for side in size):
            raise Unbuildable(f"each side of {shape} {sizes} must be from 1 to {LONGEST_SIDE}")
        return size

    def _option(self, statement: Statement, head: str) -> None:
        match word := self._take():
            case "at":
                statement.at = self._cell(word)
            case "to" if statement.kind == "line":
                statement.to = self._cell(word)
            case "of" if statement.kind not in ("group", "schematic"):
                statement.name = self._match(r"[^;{}]+", "`of` takes a block")
            case "along" if statement.kind in ("wall", "opening", "window", "roof", "line"):
                axes = "xyz" if statement.kind == "line" else "xz"
                statement.along = self._match(f"[{axes}]", f"`along` takes {' or '.join(axes)}")
            case "facing" if statement.kind not in ("group", "schematic"):
                statement.facing = self._match("|".join(STEPS), f"`facing` takes {', '.join(STEPS)}")
            case "overhang" if statement.kind == "roof":
                statement.overhang = int(self._match("[0-4]", "`overhang` takes 0 to 4"))
            case "rotate":
                statement.quarters = int(self._match("0|-?(90|180|270)", "`rotate` takes 90, 180 or 270")) // 90 % 4
            case "repeat":
                form = "write `repeat COUNT by X,Y,Z`"
                count = int(self._match(r"[1-9]\d{0,3}", form))
                self._match("by", form)
                statement.repeats.append((count, self._cell("by")))
            case _:
                raise Unbuildable(f"I do not understand {word[:30]!r} after {head[:30]}")

    def _cell(self, word: str) -> Cell:
        x, y, z = map(int, self._match(r"-?\d{1,3},-?\d{1,3},-?\d{1,3}", f"`{word}` takes an offset, X,Y,Z").split(","))
        return x, y, z

    def _match(self, pattern: str, rule: str) -> str:
        if not re.fullmatch(pattern, token := self._take()):
            raise Unbuildable(rule + (f", not {token[:30]!r}" if token not in _ENDS else ""))
        return token
