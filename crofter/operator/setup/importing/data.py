"""What was read from another bot's folder. Nothing here writes."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crofter.core.documents import decode, explain
from crofter.core.errors import UsageError
from crofter.core.values import Json
from crofter.learning.files.skill import Skill
from crofter.store.places import NamedPlace

LARGEST_FILE = 32 * 1024 * 1024


@dataclass
class ImportedServer:
    places: list[NamedPlace] = field(default_factory=list)
    diaries: dict[str, str] = field(default_factory=dict)
    escalations: list[Json] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)


@dataclass
class ImportedData:
    bot: str
    folder: Path
    settings: dict[str, str] = field(default_factory=dict)
    servers: dict[str | None, ImportedServer] = field(default_factory=dict)
    """By the name of the server's folder under `state/`. None is the one in `settings`, or else the home's."""
    skills: list[Skill] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    """The other bot's, whether or not they are brought."""
    skipped: list[Json] = field(default_factory=list)

    def server(self, key: str | None) -> ImportedServer:
        return self.servers.setdefault(key, ImportedServer())

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def skip(self, what: str, why: str) -> None:
        self.skipped.append({"what": what, "why": why.rstrip(".")})

    @contextlib.contextmanager
    def trying(self, what: str) -> Iterator[None]:
        """One bad file or record costs only itself."""
        try:
            yield
        except ValidationError as error:
            self.skip(what, explain(error))
        except (UsageError, ValueError) as error:
            self.skip(what, str(error))
        except OSError as error:
            self.skip(what, f"it cannot be read ({error.strerror})")
        except RecursionError:
            self.skip(what, "it is nested too deeply")


def read_file(path: Path) -> str:
    if path.stat().st_size > LARGEST_FILE:
        raise UsageError(f"it is larger than {LARGEST_FILE // 1024 // 1024} MB")
    return decode(path.read_bytes(), path.name, LARGEST_FILE)


def json_object(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise UsageError(f"it is not JSON ({error.msg}, line {error.lineno})") from None
    if not isinstance(data, dict):
        raise UsageError("it is not a JSON object")
    return data
