"""Finds the commands that the README and docs/ show, and spells out each form of a synopsis."""

import itertools
import re
import shlex
from dataclasses import dataclass, field

import click
from markdown_it import MarkdownIt

from crofter.cli import crofter
from tests.support.home import CHECKOUT

SHELL, TERMINAL, REMOTE, CHAT = "shell", "terminal", "remote", "chat"
# Under these headings a slash is not typed in the terminal. All three use the verb `command`.
REMOTE_SECTIONS = ("The page", "Telegram", "Pi and MCP")
PROGRAM = re.compile(r"(?:\w+=\S+ )*(?:crofter|python3 agent\.py|uv run agent\.py)(?: (?=[\w\[-])|$)")
# A remark follows two spaces or a hash, and what follows a pipe is another program.
_AFTERWORD = re.compile(r"  .*| #.*| \| .*")
# So that `PLAYER|X Y Z` is two choices.
_POINT, _JOINED_POINT = "X Y Z", "X_Y_Z"


@dataclass(frozen=True)
class Shown:
    surface: str
    words: tuple[str, ...]
    """Without the program's name, the slash or the exclamation mark."""
    page: str = field(default="", compare=False)

    def __str__(self):
        return {SHELL: "crofter ", CHAT: "!"}.get(self.surface, "/") + " ".join(self.words)

    @property
    def name(self):
        """Such as `skills show`. An action is `do ACTION`, in chat too."""
        if self.surface == CHAT:
            return f"do {self.words[0]}"
        path, _ = _resolve(self.words)
        takes_an_order = path in (["do"], ["projects"], ["jobs"], ["idle"], ["driver"])
        orders = [word for word in self.words[1:2] if takes_an_order and re.fullmatch(r"[a-z][\w-]*", word)]
        return " ".join(path + orders) or " ".join(self.words[:1]) or "run"

    @property
    def is_only_named(self):
        """As in "`crofter init` writes one": a command that needs arguments, shown with none."""
        path, command = _resolve(self.words)
        return self.surface != CHAT and len(path) == len(self.words) and any(each.required for each in command.params)


def _resolve(words):
    path, command = [], crofter
    for word in words:
        if not isinstance(command, click.Group) or word not in command.commands:
            break
        path.append(word)
        command = command.commands[word]
    return path, command


def documented_commands():
    pages = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))]
    return list(dict.fromkeys(shown for page in pages for shown in commands_in(page.read_text(), page.name)))


def documented_actions():
    """Each row of the table of actions, with the arguments that it must have."""
    usages = re.findall(r"(?m)^\| `(\w+(?: [^`:]*)?)` \|", (CHECKOUT / "docs/reference/actions.md").read_text())
    return [Shown(SHELL, ("do", *(word for word in usage.split() if word[0] != "[")), "actions.md") for usage in usages]


def commands_in(markdown, page):
    for section, line, is_inline in _code(markdown):
        for part in _AFTERWORD.sub("", line.strip().removeprefix("$ ")).split(" && "):
            if program := PROGRAM.match(part):
                surface, text = SHELL, part[program.end() :]
            elif re.match(r"/[a-z]+( |$)", part):
                surface, text = REMOTE if section in REMOTE_SECTIONS else TERMINAL, part[1:].removeprefix("mc ")
            elif re.match(r"![a-z]", part):
                surface, text = CHAT, part[1:]
            # Some actions have a command's name, and their page shows them bare.
            elif is_inline and part.partition(" ")[0] in crofter.commands and page != "actions.md":
                surface, text = SHELL, part
            else:
                continue
            yield from (Shown(surface, words, page) for words in forms(text))


def _code(markdown):
    section = ""
    for token, following in itertools.pairwise([*MarkdownIt().enable("table").parse(markdown), None]):
        if token.type == "heading_open" and token.tag == "h2":
            section = following.content
        if token.type in ("fence", "code_block"):
            yield from ((section, line, False) for line in token.content.replace("\\\n", " ").splitlines())
        yield from ((section, child.content, True) for child in token.children or () if child.type == "code_inline")


def forms(synopsis):
    """The bare command, then with each optional part in turn. Optional flags are tried all together."""
    synopsis = synopsis.replace(_POINT, _JOINED_POINT).replace("--json", "").replace("[]", "")
    flags = re.findall(r"\[(--[^]]*)]", synopsis)
    required = re.sub(r"\[--[^]]*]", "", synopsis)
    parts = re.split(r"\[([^]]*)]", required)
    texts = [
        " ".join(part for index, part in enumerate(parts) if index % 2 == 0 or index == chosen)
        for chosen in (None, *range(1, len(parts), 2))
    ]
    for text in texts + [" ".join([texts[0], *flags])] * bool(flags):
        choices = [word.split("|") for word in shlex.split(re.sub(r'(?<!")…', "", text))]
        for chosen in itertools.product(*choices):
            yield tuple(word for each in chosen for word in (_POINT.split() if each == _JOINED_POINT else [each]))
