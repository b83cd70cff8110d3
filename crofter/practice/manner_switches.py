"""Manners from the command line, where each is `NAME` or `NAME=VALUE`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from crofter.core.errors import UsageError, did_you_mean
from crofter.practice.manners import USUAL_BAN_REASON, Claim, LoginGate, Manners, PluginChat

FORMS = {
    "login": "login[=ru,captcha,hold-health,sessions]",
    "claim": "claim=OWNER:X1,Z1,X2,Z2[:griefprevention,no-entry]",
    "spawn-protection": "spawn-protection[=RADIUS]",
    "plugin-chat": "plugin-chat[=FORMAT]",
    "rank": "rank=PLAYER:RANK",
    "nickname": "nickname=PLAYER:NICKNAME",
    "resource-packs": "resource-packs[=COUNT]",
    "whitelist": "whitelist[=PLAYER,PLAYER]",
    "ban": "ban=PLAYER[:REASON]",
    "delay": "delay[=MILLISECONDS]",
    "anti-xray": "anti-xray[=MODE]",
    "anti-cheat": "anti-cheat",
    "hidden-seed": "hidden-seed[=random]",
}


def parse_manners(switches: Iterable[str]) -> Manners:
    """Claims, ranks, nicknames, whitelists and bans add up; of any other switch the last counts."""
    manners = Manners()
    for switch in switches:
        name, _, value = switch.partition("=")
        if name not in FORMS:
            raise UsageError(f"There is no manner {name!r}{did_you_mean(name, FORMS)}; choose from {', '.join(FORMS)}.")
        try:
            manners = _switched_on(manners, name, value)
        except ValueError:
            raise UsageError(f"Cannot read the manner {switch!r}; write it as {FORMS[name]}.") from None
    return manners


def _switched_on(manners: Manners, name: str, value: str) -> Manners:
    chat = manners.chat or PluginChat()
    player, _, detail = value.partition(":")
    match name:
        case "login":
            return replace(manners, login=_login_gate(value))
        case "claim":
            return replace(manners, claims=(*manners.claims, _claim(_player(player), detail)))
        case "spawn-protection":
            return replace(manners, spawn_protection=int(value or 16))
        case "plugin-chat":
            return replace(manners, chat=replace(chat, format=value or chat.format))
        case "rank" if detail:
            return replace(manners, chat=replace(chat, ranks={**chat.ranks, _player(player): detail}))
        case "nickname" if detail:
            return replace(manners, chat=replace(chat, nicknames={**chat.nicknames, _player(player): detail}))
        case "resource-packs":
            return replace(manners, resource_packs=int(value or 2))
        case "whitelist":
            return replace(manners, whitelist=(*(manners.whitelist or ()), *map(_player, _listed(value))))
        case "ban":
            return replace(manners, bans={**manners.bans, _player(player): detail or USUAL_BAN_REASON})
        case "delay":
            return replace(manners, delay_ms=int(value or 200))
        case "anti-xray":
            return replace(manners, anti_xray=int(value or 2))
        case "anti-cheat" if not value:
            return replace(manners, anti_cheat=True)
        case "hidden-seed" if value in ("", "random"):
            return replace(manners, hidden_seed="random" if value else "zero")
    raise ValueError(value)


def _listed(value: str) -> list[str]:
    return [word.strip() for word in value.split(",") if word.strip()]


def _player(name: str) -> str:
    if not re.fullmatch(r"[!-~]{1,16}", name):
        raise ValueError(name)
    return name


def _flags(value: str, *known: str) -> set[str]:
    flags = set(_listed(value))
    if not flags <= set(known):
        raise ValueError(value)
    return flags


def _login_gate(value: str) -> LoginGate:
    flags = _flags(value, "en", "ru", "captcha", "hold-health", "sessions")
    return LoginGate(
        language="ru" if "ru" in flags else "en",
        captcha="captcha" in flags,
        hold_health="hold-health" in flags,
        sessions="sessions" in flags,
    )


def _claim(owner: str, detail: str) -> Claim:
    corners, _, rest = detail.partition(":")
    x1, z1, x2, z2 = map(int, corners.split(","))
    flags = _flags(rest, "worldguard", "griefprevention", "no-entry")
    return Claim(
        owner,
        (x1, z1),
        (x2, z2),
        plugin="griefprevention" if "griefprevention" in flags else "worldguard",
        no_entry="no-entry" in flags,
    )
