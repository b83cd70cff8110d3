"""Why the bot is not on its server: the kind of failure, its remedy, and whether trying again can help."""

import re
import textwrap
from dataclasses import dataclass

from crofter.body.chat_text import clean
from crofter.core.errors import CrofterError
from crofter.core.values import Event

KICKED = "kicked"
"""The reason of a kick that is of no known kind."""
CANNOT_LOAD = 2
"""The bridge child's exit status when Node refuses the bridge's code."""
PASSWORD_REMEDY = "set the right one in .env (MC_AUTHME_PASSWORD) and restart, or choose a name that is not registered"
_LONGEST_REASON = 300
_SECONDS = {"s": 1, "m": 60, "h": 3600, "с": 1, "м": 60, "ч": 3600}
_WAIT = re.compile(
    r"(?:wait|again in|back in|(?:join|connect|retry) in|подожд|через)\D{0,30}(\d{1,6}) ?([smhсмч])(?!s\b)", re.I
)


class ConnectionFailure(CrofterError):
    """Its message is one sentence for the operator, with the remedy where there is one."""

    def __init__(self, reason: str, sentence: str, *, fatal: bool = False, wait: float = 0) -> None:
        super().__init__(sentence)
        self.reason = reason
        """A word for programs, such as `banned`."""
        self.fatal = fatal
        """Trying again cannot help until a person has done something."""
        self.wait = wait
        """The seconds for which the server asked to be left alone."""


@dataclass(frozen=True)
class _Kind:
    reason: str
    pattern: str
    """A pattern for the game's translation key, or for the words that plugins and proxies use."""
    sentence: str
    fatal: bool = False
    wait: float = 0


# The first that fits is taken.
_KINDS = (
    _Kind(
        "banned",
        r"disconnect\.(ip_)?banned|userBanned|^banned|\b(are|'re|is|been|were) (\w+ ){0,2}banned"
        r"|\bвы (\w+ ){0,2}забанен",
        "The bot is banned ({}); have the server's owner lift the ban, then run `crofter join`.",
        fatal=True,
    ),
    _Kind(
        "not_whitelisted",
        r"white-? ?list|allow-?list|бел\w+ списк|вайтлист",
        "The bot is not on the whitelist ({}); have the server's owner add its name, then run `crofter join`.",
        fatal=True,
    ),
    _Kind(
        "wrong_password",
        r"(wrong|incorrect|invalid) password|password is (wrong|incorrect)|не(правильный|верный) пароль",
        f"The server refused the password ({{}}); {PASSWORD_REMEDY}.",
        fatal=True,
    ),
    _Kind(
        "version",
        r"disconnect\.(outdated_|incompatible)|(outdated|incompatible) (client|server)"
        r"|(wrong|unsupported) \w* ?version",
        "The server refused the bot's version ({}); set MC_VERSION to one that it takes, or install ViaVersion with "
        "ViaBackwards on it.",
        fatal=True,
    ),
    _Kind(
        "signing",
        r"chat_validation|unsigned_chat|out_of_order_chat|pending_chats|bad_chat_index|public_key|chat\.disabled\."
        r"|chat message validation|checksum mismatch",
        "The server found a signing fault in the bot's chat ({}); joining again starts a new chain, and "
        "enforce-secure-profile=false on the server may stop it.",
    ),
    _Kind(
        "duplicate_login",
        r"duplicate_login|name_taken|another location|already (connected|playing|online|logged in)",
        "The bot's name is in use on the server ({}); if this repeats, give the bot a name and account of its own.",
    ),
    _Kind(
        "throttled",
        r"throttl|too (fast|quickly)|wait before",
        "The server asks for a pause between logins ({}).",
        wait=10,
    ),
    _Kind("timed_out", r"time(d )?-?out|slow_login|too long|истекло", "The server timed the bot out ({})."),
)


def quoted(text: str) -> str:
    """Short enough for a sentence. It is cut between words, since half a password would not be hidden."""
    return textwrap.shorten(clean(text), _LONGEST_REASON, placeholder="…", break_on_hyphens=False)


def explain(ending: Event) -> ConnectionFailure:
    """Takes the bridge's `ended` event, or its child's `exited`."""
    if ending.kind == "exited":
        last_output = quoted(" ".join(ending.data["output"].splitlines()[-3:])) or f"status {ending.data['status']}"
        if ending.data["status"] == CANNOT_LOAD:
            sentence = f"The bridge cannot start ({last_output}); `crofter doctor` checks Node and its packages."
            return ConnectionFailure("bridge_broken", sentence, fatal=True)
        return ConnectionFailure("bridge_died", f"The bridge stopped ({last_output}).")
    said = quoted(ending.data["reason"])
    match ending.data["cause"]:
        case "kicked":
            return _kick(said or "no reason given", ending.data["keys"])
        case "online_mode":
            sentence = (
                "The server is in online mode, so the bot needs a paid Minecraft account of its own; "
                "set MC_AUTH_MODE=microsoft and restart."
            )
            return ConnectionFailure("online_mode", sentence, fatal=True)
        case "sign_in":
            sentence = (
                f"Cannot sign in with Microsoft for now ({said}); if it lasts, check this machine's network and clock."
            )
            return ConnectionFailure("sign_in", sentence, wait=ending.data["wait"])
        case "account":
            sentence = (
                f"Microsoft refused the account ({said}); fix that, or delete state/_accounts to sign in with "
                "another, then run `crofter join`."
            )
            return ConnectionFailure("account", sentence, fatal=True)
        case "crashed":
            return ConnectionFailure("bridge_died", f"The bridge hit a bug ({said}).")
    return ConnectionFailure(
        "connection_lost", f"Lost the connection ({said or 'the server closed it and gave no reason'})."
    )


def _kick(said: str, keys: list[str]) -> ConnectionFailure:
    asked = _WAIT.search(said)
    wait = int(asked[1]) * _SECONDS[asked[2].lower()] + 1 if asked else 0
    # The game's key is surer than the words, which hold whatever the kicker typed.
    for evidence in (*keys, said):
        for kind in _KINDS:
            if re.search(kind.pattern, evidence, re.I):
                return ConnectionFailure(
                    kind.reason, kind.sentence.format(said), fatal=kind.fatal, wait=wait or kind.wait
                )
    reason = "throttled" if wait else "disconnected" if keys else KICKED
    return ConnectionFailure(reason, f"The server kicked the bot ({said}).", wait=wait)


def why_mute(key: str, *, signed_in: bool) -> str:
    """For a server that drops the bot's chat because the bot has no key to give it."""
    cause = (
        "the login did not check the bot's account, as behind an offline-mode proxy, so its chat key cannot be used"
        if signed_in
        else "the bot has no account to sign with"
    )
    remedy = "turn online mode on at the proxy" if signed_in else "set MC_AUTH_MODE=microsoft and restart"
    return (
        f"Players cannot hear the bot: the server takes only signed chat ({key}), and {cause}; "
        f"{remedy}, or set enforce-secure-profile=false in the server's server.properties."
    )
