"""Calls a running bot's API. It imports little, so that commands start quickly."""

import http.client
import json
from typing import Any

from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home
from crofter.operator.http.limits import TOO_DEEP, largest_request, too_large

SURFACE_HEADER = "Crofter-Surface"


class NotRunning(CrofterError):
    def __init__(self, home: Home) -> None:
        super().__init__(f"Crofter is not running in {home.root}; start it there with `crofter`.")


def call_running_bot(home: Home, verb: str, params: dict[str, Any], surface: str = "cli") -> Any:
    # Checked here too, so that a command or an agent meets the same limit whether or not the bot runs.
    if len(body := json.dumps(params)) > largest_request(verb):
        raise UsageError(too_large(verb))
    try:
        control = json.loads(home.control_file.read_bytes())
        # A copy of a running home has the original's port and token.
        if "home" in control and control["home"] != home.identity:
            raise NotRunning(home)
        connection = http.client.HTTPConnection("127.0.0.1", control["port"])
        connection.connect()
    except PermissionError:
        raise CrofterError(f"Only the owner may read {home.control_file}; run this as that user.") from None
    except (OSError, ValueError, KeyError, TypeError):
        raise NotRunning(home) from None
    try:
        headers = {"Authorization": f"Bearer {control['token']}", SURFACE_HEADER: surface}
        connection.request("POST", f"/v1/{verb}", body, headers)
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
    except RecursionError:
        raise UsageError(TOO_DEEP) from None
    except ValueError:
        params = None
    if not isinstance(params, dict):
        raise UsageError("The request's body must be a JSON object.")
    return params
