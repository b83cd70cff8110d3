"""Which versions of the game the bot speaks, read from Mineflayer and its patches, and which to use with a server."""

import functools
import json
import re
from dataclasses import dataclass

from crofter.body.failures import ConnectionFailure
from crofter.core.errors import UsageError
from crofter.core.node import ensure_packages
from crofter.core.shipped import shipped

OLDEST = "1.14.4"
_RELEASE = re.compile(r"(?<![\d.])(?:1|2[6-9]|[3-9]\d)\.\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Version:
    name: str
    protocol: int


@functools.cache
def supported() -> dict[str, Version]:
    """For each release that the bot can join, the version that it joins as; oldest first."""
    packages = ensure_packages("bridge")
    data = packages / "minecraft-data/minecraft-data/data"
    with_data = json.loads((data / "dataPaths.json").read_bytes())["pc"]
    listed = json.loads((data / "pc/common/protocolVersions.json").read_bytes())
    protocols = {each["minecraftVersion"]: each["version"] for each in reversed(listed) if each.get("usesNetty")}
    tested = _RELEASE.findall((packages / "mineflayer/lib/version.js").read_text(encoding="utf-8"))
    added = sorted((path.stem for path in shipped("bridge/patches/releases").glob("*.json")), key=protocols.__getitem__)
    releases = [name for name in protocols if _RELEASE.fullmatch(name)]
    # Releases that share a protocol share data too, and only some have a folder. One that Mineflayer tests wins.
    by_protocol = {protocols[name]: name for name in (*releases, *tested) if name in with_data}
    by_protocol |= {protocols[name]: name for name in added}
    last = protocols[(*tested, *added)[-1]]
    return {
        name: Version(by_protocol[protocols[name]], protocols[name])
        for name in releases
        if protocols[name] in by_protocol and protocols[OLDEST] <= protocols[name] <= last
    }


def newest() -> Version:
    return next(reversed(supported().values()))


def pinned(setting: str) -> Version | None:
    """The version that MC_VERSION names, or None for `auto`."""
    if setting != "auto" and setting not in supported():
        raise UsageError(
            f"MC_VERSION is {setting[:20]}, but Crofter speaks {OLDEST} to {newest().name}; "
            "name one of those, or leave it empty to ask the server."
        )
    return supported().get(setting)


def is_newer(server: Version) -> bool:
    return server.protocol > newest().protocol


def choose(server: Version, pin: Version | None) -> Version:
    """What to join as, given the server's answer to a ping in the pinned version, or else in the newest."""
    same = next((version for version in supported().values() if version.protocol == server.protocol), None)
    named = _RELEASE.findall(server.name)
    if not (same or named or is_newer(server)):
        # Hosts that put idle servers to sleep, and maintenance plugins, write a notice where the version belongs.
        raise ConnectionFailure("closed", f'The server is not open just now ("{server.name}"); start it, or wait.')
    if pin and pin != same:
        remedy = "leave MC_VERSION empty, so that Crofter asks the server"
        raise ConnectionFailure(
            "version", f"The server runs {server.name}, but MC_VERSION is {pin.name}; {remedy}.", fatal=True
        )
    if is_newer(server):
        return newest()
    if not same:
        raise unsupported(server)
    # ViaVersion echoes whichever protocol it was asked in. The server's own needs no translating.
    return supported().get(named[0], same) if not pin and same == newest() and len(named) == 1 else same


def unsupported(server: Version) -> ConnectionFailure:
    remedy = (
        f"install ViaVersion with ViaBackwards on the server, so that it lets in {newest().name}"
        if is_newer(server)
        else "upgrade the server, or install ViaVersion on it"
    )
    sentence = f"The server runs {server.name}, and Crofter speaks {OLDEST} to {newest().name}; {remedy}."
    return ConnectionFailure("version", sentence, fatal=True)
