"""Views for talking to the mind."""

from rich.console import RenderableType

from crofter.core.values import Json
from crofter.operator.views import plain


def reply(data: Json) -> RenderableType:
    return plain(data["reply"] or "(no answer)")
