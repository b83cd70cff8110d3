"""Reads a pepa-pi-bot folder."""

import re
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, FiniteFloat

from crofter.core.address import DEFAULT_PORT, check_host
from crofter.core.documents import decode
from crofter.core.env_file import assignments
from crofter.core.errors import UsageError, did_you_mean
from crofter.core.plain_yaml import load_yaml
from crofter.core.secrets import find_secrets
from crofter.core.settings import NAMES
from crofter.kernel.places import SPAWN, place_name
from crofter.learning.files.skill import GUIDE, Skill, check_name, guide_text
from crofter.operator.setup.importing.data import ImportedData, ImportedServer, json_object, read_file
from crofter.store.places import NamedPlace

BOT = "pepa-pi-bot"


class Location(BaseModel):
    x: FiniteFloat
    y: FiniteFloat
    z: FiniteFloat
    dimension: str = "overworld"
    note: str | None = None
    radius: object = None


class Request(BaseModel):
    ts: str
    requester: str = Field(validation_alias=AliasChoices("from", "requester"))
    request: str
    reason: str = Field("", validation_alias=AliasChoices("why_unsure", "classification"))
    would_have: str = ""


def is_here(folder: Path) -> bool:
    marks = ("state/*/locations.json", "state/*/joined-before.flag", "state/*/diary", "state/*/escalations.jsonl")
    has_skills = any(path.name != "README.md" for path in folder.glob("skills/*.md"))
    is_ours = (folder / "rules.yaml").exists()
    return not is_ours and (has_skills or any(any(folder.glob(mark)) for mark in marks))


def read(folder: Path) -> ImportedData:
    imported = ImportedData(BOT, folder)
    if (folder / ".env").exists():
        with imported.trying(".env"):
            _read_settings(imported, read_file(folder / ".env"))
    imported.secrets += find_secrets(folder / ".env", {})
    for path in sorted(folder.glob("state/[!.]*")):
        with imported.trying(imported.name_of(path)):
            if not path.is_dir():
                raise UsageError("Crofter has no use for it")
            _read_server(imported, path, imported.server(_server_key(path.name.lower(), imported.settings)))
    for own in ("AGENTS.md", "prompts", "extensions"):
        if (folder / own).exists():
            imported.skip(own, "Crofter has prompts and code of its own; see prompts/persona.md")
    for path in sorted(folder.glob("skills/*")):
        if path.name not in ("README.md", ".gitkeep"):
            with imported.trying(imported.name_of(path)):
                imported.skills.append(_skill(path))
    return imported


def _server_key(folder: str, settings: dict[str, str]) -> str:
    """Its earlier versions left the port out of the folder's name, whatever the port was."""
    try:
        check_host(folder)
    except ValueError:
        raise UsageError("it is not named after a server") from None
    if folder == settings.get("MC_HOST", "").lower() and settings.get("MC_PORT", "").isdigit():
        folder += f"_{settings['MC_PORT']}"
    return folder.removesuffix(f"_{DEFAULT_PORT}").replace(":", "-")


def _read_settings(imported: ImportedData, text: str) -> None:
    values = {}
    for each in assignments(text):
        if not each.name:
            imported.skip(f".env, line {each.line}", "it is not NAME=value")
        elif each.value:
            values[each.name] = each.value
    if values.get("PI_DEFAULT_PROVIDER", "openai") == "openai" and "OPENAI_API_KEY" in values:
        values.pop("PI_DEFAULT_PROVIDER", None)
        values["MODEL"] = values.pop("PI_DEFAULT_MODEL", "") or values.get("MODEL", "")
    for name, value in values.items():
        if name not in NAMES:
            imported.skip(f".env: {name}", f"Crofter has no such setting{did_you_mean(name, NAMES)}")
        elif value:
            imported.settings[name] = value


def _read_server(imported: ImportedData, folder: Path, server: ImportedServer) -> None:
    for path in sorted([*folder.glob("diary/*"), *(path for path in folder.iterdir() if path.name != "diary")]):
        with imported.trying(where := imported.name_of(path)):
            if path.name == "locations.json":
                for name, entry in json_object(read_file(path).strip() or "{}").items():
                    with imported.trying(f"{where}: {name[:40]}"):
                        _add_place(server, place_name(name), Location.model_validate(entry))
            elif path.name == "escalations.jsonl":
                for number, line in enumerate(read_file(path).split("\n"), 1):
                    if line.strip():
                        with imported.trying(f"{where}, line {number}"):
                            server.escalations.append(Request.model_validate(json_object(line)).model_dump())
            elif path.parent.name == "diary" and re.fullmatch(r"\d{4}-\d\d-\d\d\.md", path.name):
                server.diaries[path.stem] = read_file(path)
            else:
                raise UsageError("Crofter has no use for it")


def _add_place(server: ImportedServer, name: str, at: Location) -> None:
    if name == SPAWN or not re.fullmatch(r"[^\W\d][\w' -]{0,31}", name):
        raise UsageError("a place cannot have that name")
    dimension = at.dimension.lower().removeprefix("minecraft:")
    dimension = f"the_{dimension}" if dimension in ("nether", "end") else dimension
    server.places.append(NamedPlace(name=name, dimension=dimension, position=(at.x, at.y, at.z), by=BOT))
    if at.note:
        server.facts.append(f"{name}: {at.note}")
    if isinstance(at.radius, int | float) and at.radius > 0:
        server.facts.append(f"{name} reaches {at.radius} blocks from its middle")


def _skill(path: Path) -> Skill:
    if path.suffix != ".md":
        raise UsageError("only Markdown skills can be brought")
    text = read_file(path)
    parts = re.fullmatch(r"---[ \t]*\n(.*?)^---[ \t]*$(.*)", text, re.DOTALL | re.MULTILINE)
    front = _front_matter(parts[1]) if parts else {}
    names = (re.sub(r"[^a-z0-9]+", "-", str(each).lower()).strip("-") for each in (front.get("name") or "", path.stem))
    name = check_name(next(filter(None, names), path.stem))
    description = " ".join(str(front[key]) for key in ("description", "when_to_use") if front.get(key))
    guide = guide_text(name, description, parts[2] if parts else text)
    # As the library will read it, so that one that is too large is skipped now.
    return Skill.read(name, {GUIDE: decode(guide.encode(), GUIDE)})


def _front_matter(text: str) -> dict[str, object]:
    """A model wrote these, often with a colon in a plain value, which YAML refuses."""
    try:
        front = load_yaml(text, GUIDE)
    except UsageError:
        front = dict(re.findall(r"(?m)^(\w+):[ \t]*(.*)", text))
    return front if isinstance(front, dict) else {}
