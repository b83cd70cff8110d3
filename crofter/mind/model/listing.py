"""The models that an endpoint lists, for `init` and `doctor`. It needs none of the model's slow libraries."""

import contextlib
import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from crofter.core.errors import CrofterError
from crofter.core.proxies import http_proxy, via_proxy

WALL_SECONDS = 10
# No list says what a model is for, so its name must.
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|moderation|whisper|transcribe|tts|audio|realtime|dall-e|image|sora|veo-|^(babbage|davinci)-"
)


@dataclass(frozen=True)
class ListedModel:
    name: str
    shutdown: date | None
    created: float

    @property
    def can_chat(self) -> bool:
        return not _NOT_FOR_CHAT.search(self.name) and not (self.shutdown and self.shutdown <= date.today())


async def list_models(url: str, key: str | None) -> list[ListedModel]:
    """The newest first. Raises `CrofterError` when the endpoint gives no list."""
    import aiohttp

    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=WALL_SECONDS)) as session,
            # aiohttp would show the session's own headers to the proxy, key and all.
            session.get(f"{url.rstrip('/')}/models", headers=headers, proxy=http_proxy(url)) as response,
        ):
            if not response.ok:
                raise CrofterError("it refuses the key" if response.status == 401 else f"it sent {response.status}")
            body = await response.json(content_type=None)
        # Together sends a bare list, and Ollama null when nothing is pulled.
        found = [_read(each) for each in (body if isinstance(body, list) else body["data"] or ())]
    except (aiohttp.ClientError, TimeoutError):
        raise CrofterError(f"it does not answer{via_proxy(url)}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CrofterError("its answer is no list of models") from None
    # A name goes to the terminal and into `.env`.
    return sorted(
        (each for each in found if re.fullmatch(r"[\w./:@+~-]{1,200}", each.name)), key=lambda each: -each.created
    )


def _read(model: dict[str, Any]) -> ListedModel:
    shutdown, created = None, model.get("created")
    with contextlib.suppress(ValueError):
        # The second is OpenRouter's name for it.
        shutdown = date.fromisoformat(str(model.get("shutdown_date") or model.get("expiration_date"))[:10])
    # Gemini lists a model with this prefix, and takes it without.
    return ListedModel(
        str(model["id"]).removeprefix("models/"), shutdown, created if isinstance(created, int | float) else 0
    )
