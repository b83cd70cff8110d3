"""Typed `!commands`, which are exact and skip the model, and the phrasebook that stands in while there is no model."""

import re

from crofter.core.pairs import parse_pairs, split_pairs
from crofter.core.prompts import Prompts
from crofter.core.values import Call

HELP, WHERE = Call("help"), Call("where")

_NUMBER = r"(-?\d{1,9}(?:\.\d+)?)"
_COORDINATES = re.compile(rf"{_NUMBER}[ ,]+(?:{_NUMBER}[ ,]+)?{_NUMBER}")


def parse_command(line: str, speaker: str) -> Call | None:
    """None when the line is no command. Raises `UsageError` for arguments that are not `key=value`."""
    typed = re.fullmatch(r"!([A-Za-z][\w-]*)(?:\s+(.*))?", line.strip(), re.DOTALL)
    if not typed:
        return None
    verb, rest = typed[1].lower(), typed[2] or ""
    verb = "goto" if verb == "come" else verb
    if verb == "help":
        return HELP
    if verb in ("goto", "follow") and not rest:
        return Call(verb, {"player": speaker})
    if point := _COORDINATES.fullmatch(rest):
        return Call(verb, {axis: value for axis, value in zip("xyz", point.groups(), strict=True) if value})
    return Call(verb, dict(parse_pairs(split_pairs(rest))))


def look_up(line: str, speaker: str, own_name: str, prompts: Prompts) -> Call | None:
    """The call for a plain summons. The whole line must be one, so that talk among players moves nobody."""
    fillers = "|".join(map(re.escape, [own_name, *prompts.phrases["summons.fillers"]]))
    bare = re.sub(rf"(?<!\w)@?(?:{fillers})(?!\w)", " ", line[:256], flags=re.IGNORECASE)
    bare = " ".join(bare.lower().split()).strip(" ,.:!?")
    for command in ("come", "follow", "stop", "where"):
        if bare in prompts.phrases[f"summons.{command}"]:
            return parse_command(f"!{command}", speaker)
    for opening in prompts.phrases["summons.goto"]:
        if bare.startswith(opening) and _COORDINATES.fullmatch(point := bare.removeprefix(opening).strip(" :()")):
            return parse_command(f"!goto {point}", speaker)
    return None


def mentions(line: str, own_name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(own_name)}(?!\w)", line, re.IGNORECASE))
