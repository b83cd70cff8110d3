"""Views for the doctor's findings."""

from rich.console import RenderableType
from rich.text import Text

from crofter.core.values import Json
from crofter.operator.views import COLOURS, plain


def finding(data: Json) -> RenderableType:
    remedy = f"\n{'':18}Remedy: {data['remedy']}." if data["remedy"] else ""
    status = plain(f"{data['status']:8}", COLOURS[data["status"]])
    return Text.assemble(status, plain(f"{data['name']:10}", "bold"), plain(data["detail"] + remedy))


def checkup(data: Json) -> RenderableType:
    failed = dict.fromkeys(each["name"] for each in data["checks"] if each["status"] == "failed")
    report = f"\nA report for a bug ticket is in {data['report']}" if data["report"] else ""
    return plain((f"To mend: {', '.join(failed)}." if failed else "Nothing stops the bot from running.") + report)
