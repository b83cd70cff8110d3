"""`rules.yaml`: the lists that the rails and the ears work from."""

from pathlib import Path

from crofter.core.chat_formats import ChatRules
from crofter.core.documents import Strict, parse_yaml, read_text


class Rules(Strict):
    may_give: tuple[str, ...] = ()
    """Items that anyone may be given without approval; `*` matches any part of a name."""
    chat: ChatRules = ChatRules()


def load_rules(path: Path) -> Rules:
    return parse_yaml(Rules, read_text(path), path.name)
