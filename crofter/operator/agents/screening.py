"""What an agent is shown: results marked as untrusted data, and without the servers' addresses."""

import json
import re

from crofter.core.values import Json
from crofter.operator.bot import Bot

LONGEST_RESULT = 40_000


def content_of(result: object, bot: Bot) -> list[Json]:
    """In the shape that MCP and Pi share."""
    if isinstance(result, dict) and "png" in result:
        picture = {"type": "image", "data": result["png"], "mimeType": "image/png"}
        return [picture, *content_of({key: result[key] for key in result.keys() - {"png", "path"}}, bot)]
    # The whole of it is marked, since a player's words can turn up in any field: a sign, a place, a job's call.
    text = _without_addresses(json.dumps(result, ensure_ascii=False), bot)
    if len(text) > LONGEST_RESULT:
        text = f"{text[: LONGEST_RESULT // 2]} [the middle is left out] {text[-LONGEST_RESULT // 2 :]}"
    # Still the same JSON, and with no way to close the tag.
    return [{"type": "text", "text": bot.prompts.text("untrusted.md", data=text.replace("<", "\\u003c"))}]


def _without_addresses(text: str, bot: Bot) -> str:
    """Whatever an agent reads goes to its model's provider, and may come back out through mc_chat."""
    services = bot.gate.services
    listed = [address for each in services.rules.servers.values() for address in (each.address, *each.may_transfer_to)]
    hosts = {each.host for each in (services.settings.address, *services.settings.may_transfer_to, *listed) if each}
    # A folder under state/ has the host's name, with dashes for colons and the port after an underscore.
    forms = sorted((re.escape(host).replace(":", "[:-]") for host in hosts), key=len, reverse=True)
    numeric = r"\d{1,3}(?:\.\d{1,3}){3}"
    # A bare name, such as a container's, may be an ordinary word, so it is hidden only with its port.
    forms = [form if re.search(r"[.:]", form) else rf"{form}(?=[:_]\d)" for form in forms]
    return re.sub(rf"(?i)(?<![\w-])(?:{'|'.join([*forms, numeric])})(?:[:_]\d+)?", "[server]", text)
