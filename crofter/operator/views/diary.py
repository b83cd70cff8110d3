"""Views for the diary."""

from rich.console import RenderableType

from crofter.core.values import Json
from crofter.operator.views import printable


def diary(data: Json) -> RenderableType:
    from rich.markdown import Markdown

    return Markdown(printable(data["text"])) if data["text"] else f"The diary has nothing for {data['date']}."
