"""What one check found."""

from dataclasses import dataclass, field
from typing import Literal

from rich.console import RenderableType
from rich.text import Text

from crofter.core.values import Json
from crofter.operator.views import COLOURS, plain


@dataclass(frozen=True)
class Finding:
    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str
    remedy: str | None = None
    calls: list[Json] = field(default_factory=list)
    """What a step of the self-test asked of the gate."""

    @classmethod
    def of(cls, name: str, sentence: object, remedy: str, status: Literal["warning", "failed"] = "failed") -> "Finding":
        """From one of our sentences, "cause; remedy." `remedy` stands in when it has none."""
        cause, separator, own_remedy = str(sentence).rstrip(".").rpartition("; ")
        return cls(name, status, cause, own_remedy) if separator else cls(name, status, own_remedy, remedy)

    @classmethod
    def skipped(cls, name: str, for_want_of: str) -> "Finding":
        return cls(name, "skipped", "Not checked", f"fix {for_want_of} first")

    @property
    def passed(self) -> bool:
        return self.status in ("ok", "warning")


def show_finding(data: Json) -> RenderableType:
    remedy = f"\n{'':18}Remedy: {data['remedy']}." if data["remedy"] else ""
    status = plain(f"{data['status']:8}", COLOURS[data["status"]])
    return Text.assemble(status, plain(f"{data['name']:10}", "bold"), plain(data["detail"] + remedy))


def show_checkup(data: Json) -> RenderableType:
    failed = dict.fromkeys(each["name"] for each in data["checks"] if each["status"] == "failed")
    report = f"\nA report for a bug ticket is in {data['report']}" if data["report"] else ""
    return plain((f"To fix: {', '.join(failed)}." if failed else "Nothing stops the bot from running.") + report)
