"""Registers and logs in with AuthMe and similar plugins.

Commands are spelt the same in every language, so a prompt is known by the command that it names. A plugin repeats its
prompt until it is answered, so a prompt that stops is a success and one that goes on is a refusal.
"""

import re
import time
from collections import Counter
from collections.abc import Callable

from crofter.body.chat_text import clean
from crofter.body.failures import KICKED, PASSWORD_REMEDY, ConnectionFailure, quoted
from crofter.body.hearing import Line
from crofter.body.outbox import NotACommand
from crofter.core.values import Json

# All in wall seconds.
FIRST_PROMPT_WITHIN = 3
PROMPTS_REPEAT_WITHIN = 6.5
ANSWER_ARRIVES_WITHIN = 2
LISTENS_FOR = 35
BLAMED_FOR = 65
MOST_ANSWERS = {"register": 2, "login": 2, "captcha": 3}

_KINDS = {"register": "register", "reg": "register", "login": "login", "l": "login", "captcha": "captcha"}
_COMMAND = re.compile(rf"(?<![\w/.])/({'|'.join(_KINDS)})\b", re.ASCII | re.I)
_BLANKS = re.compile(r"(?: ?[<\[(][^<>\[\]()]{1,40}[>\])])*")
_SPEECH = re.compile(r"(?:\[[^\]]{0,32}\] ?){0,4}(?:<[^>]{1,48}>|\[[^\]]{1,48} -> |[^\[\s]\S{0,31} [»>➤]|\* )")
# A nickname, or a name behind a tag as relays write it. Neither need be in the player list.
_UNLISTED = re.compile(
    r"(?:(?:\[(?![^\]]*(?:auth|login|server|secur))[^\]]{1,32}\] ?){1,4}|[~.*])[\w#~.]{2,37}: ", re.I
)
# What may stand around a speaker's name. Both are short, or a player called "command" would hide AuthMe's prompt.
_RANKS = r"(?:\[[^\]]{0,32}\] ?){0,4}(?:\S{1,32} ){0,2}\W?"
_SAYS = r"(?:(?: ?\[[^\]]{0,32}\]|,(?: \S{1,32}){1,3})?\W?[:»>➤|]| whispers)"
# These only save the wait for a prompt that does not come again.
_WELCOME = re.compile(
    r"success\w* (login|logged|authenticat)|logged[- ]in (success|due to)|already logged in"
    r"|успешно (вошли|авториз)|сессия открыта|уже авториз",
    re.I,
)


class Login:
    """One connection's exchange with a login plugin. Its methods raise `ConnectionFailure` when the plugin refuses."""

    def __init__(
        self,
        password: str | None,
        command: Callable[..., object],
        submit: Callable[[str, dict[str, str]], None],
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._obstacle: tuple[ConnectionFailure, float] | None = None
        self._password = password
        self._command = command
        self._submit = submit
        self._now = now
        self._busy_until = self._listens_until = 0.0
        self._answers: Counter[str] = Counter()
        self._answered_at: dict[str, float] = {}
        self._prompts: set[str] = set()
        self._awaits_verdict = False
        self._reply = ""

    @property
    def obstacle(self) -> ConnectionFailure | None:
        """A recent prompt that had no answer. It may have been an advertisement, so it counts only if joining fails."""
        return self._obstacle[0] if self._obstacle and self._now() - self._obstacle[1] < BLAMED_FOR else None

    def busy_for(self) -> float:
        """Seconds until the bot may count itself logged in, if nothing more is heard."""
        return max(0, self._busy_until - self._now())

    def enter(self) -> None:
        """The bot has come into a world, and for a while the server may prompt it."""
        if self._password and not self._listens_until:
            self._busy_until = self._now() + FIRST_PROMPT_WITHIN
        else:
            self._answers.clear()
        self._listens_until = self._now() + LISTENS_FOR
        self._obstacle = None

    def read(self, line: Line, own_name: str) -> None:
        if self._now() > max(self._listens_until, self._busy_until) or not _is_the_servers(line, own_name):
            return
        text = clean(line.text[:2000])
        if named := list(_COMMAND.finditer(text)):
            # Offered both, it registers first: that is harmless to a name that is registered.
            first = min(named, key=lambda each: (self._answers[_kind(each)], _kind(each) == "login"))
            self._answer_prompt(text, first)
        elif _WELCOME.search(text):
            self._busy_until = self._listens_until = self._now()
            self._awaits_verdict, self._obstacle = False, None
        elif text:
            self._reply = self._reply or text

    def see(self, dialog: Json, *, blocking: bool) -> None:
        """Takes a dialog. One that is shown during configuration blocks the way until it is answered."""
        name = f'the dialog "{quoted(dialog["title"])}"'
        buttons = [each for each in (*dialog["clicks"], *dialog["commands"]) if "cancel" not in each]
        button = next((each for each in buttons if re.search("login|register", each)), None)
        fields = dialog["inputs"]
        if button and "password" in fields and set(fields) <= {"password", "confirm"}:
            if not self._password:
                raise _no_password(name)
            kind = "register" if "register" in button else "login"
            if self._answers[kind] >= MOST_ANSWERS[kind]:
                raise self._refused(kind)
            if button in dialog["clicks"]:
                self._submit(button, dict.fromkeys(fields, self._password))
                self._note_answer(kind)
            else:
                self._send(kind, kind, [self._password] * len(fields))
        elif blocking or button:
            sentence = f"The server waits at {name}, which the bot cannot fill in; have its owner exempt the bot."
            self._obstacle = ConnectionFailure("dialog", sentence, fatal=True), self._now()

    def reword(self, failure: ConnectionFailure) -> ConnectionFailure:
        """What a connection's end means in the light of the login."""
        if self.obstacle:
            return self.obstacle if failure.reason in (KICKED, "timed_out") else failure
        if failure.reason == KICKED and self._awaits_verdict and self.busy_for() and not self._reply:
            # In whatever language, a kick as the only answer to a password means one thing.
            sentence = f"{str(failure).removesuffix('.')} for its password; {PASSWORD_REMEDY}."
            return ConnectionFailure("wrong_password", sentence, fatal=True)
        return failure

    def _answer_prompt(self, text: str, command: re.Match[str]) -> None:
        kind, now = _kind(command), self._now()
        self._busy_until = now + PROMPTS_REPEAT_WITHIN
        repeated = text in self._prompts
        self._prompts.add(text)
        just_answered = kind in self._answered_at and now - self._answered_at[kind] < ANSWER_ARRIVES_WITHIN
        if just_answered and (repeated or kind != "captcha"):
            return
        if self._answers[kind] < MOST_ANSWERS[kind]:
            if words := self._words(kind, text, text[command.end() :]):
                # Chat plugins use /l for local chat, so the password never follows it.
                self._send(kind, "login" if kind == "login" else command[1].lower(), words)
        elif repeated:
            raise self._refused(kind)

    def _words(self, kind: str, text: str, after: str) -> list[str] | None:
        blanks = re.findall(r"[<\[(]([^>\])]+)", match[0] if (match := _BLANKS.match(after)) else "")
        if not self._password:
            self._obstacle = _no_password(f'"{quoted(text)}"'), self._now()
        elif kind == "captcha" and (code := re.match(r" ([A-Za-z0-9]{1,16})", after)):
            return [code[1]]
        elif kind == "captcha" or any("mail" in blank.lower() for blank in blanks):
            sentence = f'The bot cannot answer "{quoted(text)}"; do that once yourself under its name.'
            self._obstacle = ConnectionFailure("login", sentence, fatal=True), self._now()
        else:
            return [self._password] * (2 if kind == "register" and len(blanks) != 1 else 1)
        return None

    def _send(self, kind: str, name: str, words: list[str]) -> None:
        try:
            self._command(name, *words)
        except NotACommand as error:
            raise ConnectionFailure("wrong_password", str(error), fatal=True) from None
        self._note_answer(kind)

    def _note_answer(self, kind: str) -> None:
        self._answers[kind] += 1
        self._answered_at[kind] = self._now()
        self._busy_until = self._now() + PROMPTS_REPEAT_WITHIN
        self._awaits_verdict, self._reply, self._obstacle = kind == "login", "", None

    def _refused(self, kind: str) -> ConnectionFailure:
        said = f" ({quoted(self._reply)})" if self._reply else ""
        if kind == "captcha":
            return ConnectionFailure("login", f"The server refused the bot's answers to its captcha{said}.")
        remedy = PASSWORD_REMEDY if kind == "login" else "set another in .env (MC_AUTHME_PASSWORD) and restart"
        return ConnectionFailure(
            "wrong_password", f"The server refused to {kind} with the password{said}; {remedy}.", fatal=True
        )


def _kind(command: re.Match[str]) -> str:
    return _KINDS[command[1].lower()]


def _is_the_servers(line: Line, own_name: str) -> bool:
    """Chat plugins pass players' words on as the server's. Such a line has a speaker before any command."""
    head = _COMMAND.split(clean(line.text[:2000]))[0]
    # A line with one of the game's keys, such as a death by a named sword, can hold a player's words too.
    if line.sender or line.manner or (line.key or "").startswith("death.") or _SPEECH.match(head):
        return False
    if (label := _UNLISTED.match(head)) and own_name not in label[0]:
        return False
    others = {clean(name) for pair in line.online.items() if pair[0] != own_name for name in pair}
    return not any(re.match(_RANKS + re.escape(name) + _SAYS, head) for name in others if name and name in head)


def _no_password(asked: str) -> ConnectionFailure:
    sentence = f"The server asks for a password ({asked}); set MC_AUTHME_PASSWORD in .env and restart."
    return ConnectionFailure("no_password", sentence, fatal=True)
