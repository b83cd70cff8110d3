"""Calls a running bot's API. It imports little, so that commands start quickly."""

import http.client
import json
from typing import Any

from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home

SURFACE_HEADER = "Crofter-Surface"


class NotRunning(CrofterError):
    def __init__(self, home: Home) -> None:
        super().__init__(f"Crofter is not running in {home.root}; start it there with `crofter`.")


def call_running_bot(home: Home, verb: str, params: dict[str, Any], surface: str = "cli") -> Any:
    try:
        control = json.loads(home.control_file.read_bytes())
        connection = http.client.HTTPConnection("127.0.0.1", control["port"])
        connection.connect()
    except PermissionError:
        raise CrofterError(f"Only the owner may read {home.control_file}; run this as that user.") from None
    except (OSError, ValueError, KeyError):
        raise NotRunning(home) from None
    try:
        headers = {"Authorization": f"Bearer {control['token']}", SURFACE_HEADER: surface}
        connection.request("POST", f"/v1/{verb}", json.dumps(params), headers)
        response = connection.getresponse()
        result = json.load(response)
    except (OSError, http.client.HTTPException, ValueError):
        raise CrofterError("The bot stopped before it answered; `crofter diary` tells how far it got.") from None
    finally:
        connection.close()
    if response.status == 401:
        # A killed bot left its file behind, and another has the port now.
        raise NotRunning(home)
    if response.status != 200:
        raise (UsageError if response.status in (400, 413) else CrofterError)(result["error"])
    return result


def parse_params(body: bytes) -> dict[str, object]:
    try:
        # NaN is not JSON, and would make the journal unreadable to other programs.
        params = json.loads(body or b"{}", parse_constant=str)
    except (ValueError, RecursionError):
        params = None
    if not isinstance(params, dict):
        raise UsageError("The request's body must be a JSON object.")
    return params
