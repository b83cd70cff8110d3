"""The schematics in a home. A file that is copied into the folder is in the library too."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from crofter.blueprints.limits import MOST_UNPACKED_BYTES, Unbuildable
from crofter.core.errors import did_you_mean
from crofter.store import disk

if TYPE_CHECKING:
    from crofter.blueprints.formats import Schematic

_ENDINGS = (".schem", ".litematic", ".nbt", ".schematic")


class Schematics:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def files(self) -> dict[str, Path]:
        found = sorted(path for path in self.folder.glob("*") if path.suffix.lower() in _ENDINGS and path.is_file())
        return {name_for(path.stem): path for path in found}

    def path(self, name: str) -> Path:
        files = self.files()
        if path := files.get(name_for(Path(name).stem if name.endswith(_ENDINGS) else name)):
            return path
        hint = did_you_mean(name, files) or f"; I have {', '.join([*files][:8]) or 'none'}"
        raise Unbuildable(f"there is no schematic {name[:40]}{hint}")

    def load(self, name: str) -> "Schematic":
        return read_file(self.path(name))

    def add(self, name: str, schematic: "Schematic", *, replace: bool = False) -> Path:
        from crofter.blueprints.formats import write_sponge

        if not (name := name_for(name)):
            raise Unbuildable("a schematic's name needs a letter or a digit")
        if (old := self.files().get(name)) and not replace:
            raise Unbuildable(f"there is a schematic {name} already; choose another name, or ask to replace it")
        path = self.folder / f"{name}.schem"
        write_file(path, write_sponge(schematic))
        if old and old != path:
            old.unlink()
        return path


def name_for(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60]


def read_file(path: Path) -> "Schematic":
    # It brings NumPy, which an idle bot does without.
    from crofter.blueprints.formats import read

    try:
        if not path.is_file():
            raise Unbuildable("there is no such file")
        with path.open("rb") as file:
            return read(file.read(MOST_UNPACKED_BYTES + 1))
    except OSError as error:
        raise Unbuildable(f"cannot read {path.name}: {error.strerror}") from None
    except Unbuildable as error:
        raise Unbuildable(f"cannot read {path.name}: {error}") from None


def write_file(path: Path, content: bytes) -> None:
    """Whole or not at all."""
    try:
        disk.replace(path, content, private=False)
    except OSError as error:
        raise Unbuildable(f"cannot write {path}: {error.strerror}") from None
    except UnicodeEncodeError:
        raise Unbuildable(f"this machine's locale cannot spell {path.name}; choose another name") from None
