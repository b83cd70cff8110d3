"""A second, small request that holds the model's words against the record before anyone hears them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from crofter.core.prompts import Prompts
from crofter.core.values import Json
from crofter.mind.model.client import Message, Model

PURPOSE = "check"
LONGEST_CHAT_LINE = 300
_VERDICT = re.compile(r"\b(PASS|HOLD)\b")


@dataclass(frozen=True)
class Verdict:
    passed: bool
    why: str
    """The reader's own words, for the operator."""
    is_clear: bool = True
    """False when the reader gave no verdict. The line is then held too."""


@dataclass(frozen=True)
class FactChecker:
    model: Model
    prompts: Prompts
    name: str

    async def check(self, line: str, record: Json, chat: Sequence[str] = (), *, who: str | None = None) -> Verdict:
        """Raises `ModelUnavailable`. `who` pays."""
        reply = await self.model.reply(PURPOSE, question(self.prompts, self.name, line, record, chat), who=who)
        return read_verdict(reply.text)


def question(prompts: Prompts, name: str, line: str, record: Json, chat: Sequence[str]) -> list[Message]:
    known = {key: value for key, value in record.items() if value not in ((), [])}
    shown = [each[:LONGEST_CHAT_LINE] for each in chat]
    data = json.dumps({"record": known, "chat": shown, "line": line}, ensure_ascii=False)
    return [("system", prompts.text("fact-check.md", name=name)), ("user", data)]


def read_verdict(text: str) -> Verdict:
    """A pass must be the last word and the only verdict, so that one quoted from the line does not count."""
    found, why = set(_VERDICT.findall(text)), " ".join(text.split())[:300]
    last = "".join(re.findall(r"\w+", text)[-1:]).upper()
    if last == "HOLD" or "HOLD" in found:
        return Verdict(False, why)
    stands_alone = re.search(r"(?:^|\n|[.,:;)→—–-]\** )[\s*`]*pass[\s*`.!]*$", text, re.IGNORECASE)
    return Verdict(bool(stands_alone), why, is_clear=bool(stands_alone))


def is_acknowledgement(line: str, speaker: str, prompts: Prompts) -> bool:
    """Whether it holds nothing but listed phrases such as "Coming" and the speaker's name, and so needs no check."""
    listed = {each.lower() for one in prompts.languages for each in one.native.get("acknowledgements", ())}
    clauses = {clause.strip() for clause in re.split(r"[.,!…—]", line.lower().replace("’", "'"))}
    return clauses <= {*listed, speaker.lower(), ""}
