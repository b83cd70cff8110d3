"""Writes imported data to the home. Nothing there is replaced, so importing the same again adds nothing."""

import os
from collections import Counter
from pathlib import Path

from rich.console import Group, RenderableType

from crofter.abilities.memory.records import LONGEST_NOTE
from crofter.core.audience import EVERYONE
from crofter.core.clock import Clock
from crofter.core.documents import read_text
from crofter.core.env_file import assignments, problem_with, with_values
from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home
from crofter.core.secrets import Secrets
from crofter.core.settings import load_settings
from crofter.core.values import Json
from crofter.learning.library import Library
from crofter.operator.setup.importing import mindcraft, pepa
from crofter.operator.setup.importing.data import ImportedData, ImportedServer
from crofter.operator.views import plain, table
from crofter.store import disk, lines
from crofter.store.escalations import highest_id
from crofter.store.notes import Note, Notes
from crofter.store.places import Places
from crofter.store.worlds import Worlds

# Half of a group would send one server's password, or one provider's key, to another.
_GROUPS = (
    ("MC_HOST", "MC_PORT", "MC_VERSION", "MC_AUTH_MODE", "MC_AUTHME_PASSWORD"),
    ("OPENAI_BASE_URL", "OPENAI_API_KEY", "MODEL"),
    ("TELEGRAM_BOT_TOKEN", "TELEGRAM_OPERATOR_CHAT_ID", "TELEGRAM_OPERATOR_USER_ID", "TELEGRAM_API_URL"),
    ("DRAFT_BASE_URL", "DRAFT_API_KEY", "DRAFT_MODEL"),
    ("FALLBACK_BASE_URL", "FALLBACK_API_KEY", "FALLBACK_MODEL"),
    ("SKILLS_REMOTE", "SKILLS_REMOTE_TOKEN", "SKILLS_REMOTE_API", "SKILLS_REVIEWERS"),
)
# On another server these names are other people's. The home's own names do not keep a server out, though.
_NAMES_ON_A_SERVER = ("MC_USERNAME", "OPERATOR_USERNAMES")
_ADDRESSES = [group[0] for group in _GROUPS]


def read_folder(folder: Path, home: Home) -> ImportedData:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder; name the one that holds the other bot.")
    if home.root.is_relative_to(folder):
        raise UsageError(f"The home is inside {folder}, which must stay untouched; make a home elsewhere.")
    if mindcraft.is_here(folder):
        return mindcraft.read(folder)
    if pepa.is_here(folder):
        return pepa.read(folder)
    raise UsageError(f"{folder} is neither Mindcraft's (with settings.js) nor pepa-pi-bot's (with state/).")


def import_settings(imported: ImportedData, home: Home) -> list[str]:
    """Returns the names that it set."""
    load_settings(home.env_file, {})
    text = read_text(home.env_file)
    own = {each.name: each.value for each in assignments(text) if each.value}
    brought: dict[str, str] = {}
    addresses_first = sorted(imported.settings, key=lambda name: name not in _ADDRESSES)
    for name in (name for name in addresses_first if own.get(name) != imported.settings[name]):
        group = next((group for group in _GROUPS if name in group), (name,))
        with imported.trying(name):
            rivals = ("MC_HOST", name) if name in _NAMES_ON_A_SERVER else group
            if differing := [each for each in rivals if each in own and own[each] != imported.settings.get(each)]:
                raise UsageError(f"the home has its own {differing[0]}")
            if name != group[0] and group[0] in imported.settings.keys() - own.keys() - brought.keys():
                raise UsageError(f"it belongs with {group[0]}, which was skipped")
            _check_beside(home, brought, name, imported.settings[name])
            brought[name] = imported.settings[name]
    if brought:
        disk.replace(home.env_file.resolve(), with_values(text, brought).encode(), sync=True)
    return [*brought]


def _check_beside(home: Home, brought: dict[str, str], name: str, value: str) -> None:
    """A value that is right by itself may still clash with another, and the home must start afterwards."""
    if fault := problem_with(value.strip() or "-"):
        raise UsageError(f"its value {fault}")
    try:
        load_settings(home.env_file, {**brought, name: value})
    except UsageError as error:
        raise UsageError(str(error).partition(": ")[2]) from None


async def import_rest(imported: ImportedData, home: Home, server_key: str, library: Library, secrets: Secrets) -> Json:
    counts: Counter[str] = Counter(places=0, diaries=0, escalations=0, notes=0)
    servers = {key or _key_of_its_server(imported) or server_key: server for key, server in imported.servers.items()}
    for key, server in servers.items():
        counts.update(_import_server(imported, server, home.state / key, secrets))
    skills = []
    for skill in imported.skills:
        try:
            await library.refresh()
            if skill.name in library.names():
                raise UsageError("the home has a skill of that name")
            if skill.problem:
                raise UsageError(skill.problem)
            await library.propose(skill, f"Bring the skill {skill.name} from {imported.bot}")
            skills.append(skill.name)
        except CrofterError as error:
            imported.skip(f"the skill {skill.name}", str(error))
    elsewhere = [key for key, server in servers.items() if key != server_key and server != ImportedServer()]
    return {**counts, "skills": skills, "other_servers": elsewhere}


def _key_of_its_server(imported: ImportedData) -> str | None:
    address = {name: value for name, value in imported.settings.items() if name in ("MC_HOST", "MC_PORT")}
    try:
        return load_settings(Path(os.devnull), address)[0].server_key if "MC_HOST" in address else None
    except UsageError:
        return None


def _import_server(imported: ImportedData, server: ImportedServer, folder: Path, secrets: Secrets) -> Counter[str]:
    counts: Counter[str] = Counter()
    world = Worlds(folder).folder()
    places, notes = Places(world / "places.jsonl", clock := Clock()), Notes(folder / "notes.jsonl")
    for place in server.places:
        if not (known := places.get(place.dimension, place.name)):
            places.write(place.model_copy(update={"audience": EVERYONE}))
            counts["places"] += 1
        elif known != place:
            imported.skip(f"the place {place.name}", "the home has a place of that name")
    for day, text in server.diaries.items():
        path, text = folder / "diary" / f"{day}.md", secrets.hide(text).strip()
        written = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
        if text not in written:
            lines.append_text(path, f"\n# From {imported.bot}\n\n{text}" if written else text)
            counts["diaries"] += 1
    known_facts = {note.text for note in notes.told_since(imported.bot, "")}
    for fact in dict.fromkeys(" ".join(secrets.hide(fact).split())[:LONGEST_NOTE] for fact in server.facts):
        if fact not in known_facts:
            notes.write(Note(id=notes.next_id(), ts=clock.stamp(), text=fact, by=imported.bot, audience=EVERYONE))
            counts["notes"] += 1
    counts["escalations"] = _import_escalations(secrets.hide_within(server.escalations), world / "escalations.jsonl")
    return counts


def _import_escalations(requests: list[Json], path: Path) -> int:
    """They hold no call, so approving one runs nothing."""
    records = [*lines.read(path)]
    known = {(record.get("ts"), record.get("request")) for record in records}
    new = [request for request in requests if (request["ts"], request["request"]) not in known]
    for number, request in enumerate(new, highest_id(records) + 1):
        lines.append(path, {"id": str(number), **request, "classification": "ambiguous", "verified": False})
    return len(new)


def show_imported(data: Json) -> RenderableType:
    kinds = ("settings", "places", "diaries", "escalations", "notes", "skills")
    rows = [(kind, ", ".join(each) if isinstance(each := data[kind], list) else each) for kind in kinds if data[kind]]
    shown = [table((f"From {data['from']}", ""), rows) if rows else plain(f"Nothing new came from {data['from']}.")]
    if data["skipped"]:
        shown.append(table(("Skipped", "Why"), ((each["what"], each["why"]) for each in data["skipped"])))
    if others := ", ".join(data["other_servers"]):
        shown.append(plain(f"What it knew of {others} is kept for that server, which is not this home's MC_HOST."))
    if data["skills"]:
        shown.append(plain("The skills wait for your review: `crofter skills show NAME`, then `skills approve NAME`."))
    return Group(*shown)
