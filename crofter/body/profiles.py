"""The servers that the operator has named, and which of them the bot is meant to be on."""

import re

from pydantic import BaseModel

from crofter.body.failures import ConnectionFailure
from crofter.core.errors import UsageError, did_you_mean
from crofter.core.home import Home
from crofter.core.rules import Rules, load_rules
from crofter.core.settings import DEFAULT_PROFILE, PRACTICE, Settings, password_suffix
from crofter.store import json_file


class ProfileChoice(BaseModel, frozen=True):
    """The operator's last `join` or `leave`, which a restart does not undo."""

    profile: str = DEFAULT_PROFILE
    away: bool = False

    @classmethod
    def load(cls, home: Home) -> "ProfileChoice":
        return json_file.read(home.whereabouts_file, cls)

    def save(self, home: Home) -> None:
        json_file.write(home.whereabouts_file, self)


def names(rules: Rules) -> list[str]:
    return [DEFAULT_PROFILE, PRACTICE, *rules.servers]


def current_settings(home: Home, settings: Settings) -> Settings:
    """Those of the profile that was last joined, or of the default one if `rules.yaml` no longer has it."""
    rules, profile = load_rules(home.rules_file), ProfileChoice.load(home).profile
    return settings_for(profile if profile in names(rules) else DEFAULT_PROFILE, settings, rules)


def settings_for(profile: str, settings: Settings, rules: Rules) -> Settings:
    """`settings` are those of `.env`. A profile takes its name and account from there, but never its password."""
    if profile not in names(rules):
        hint = did_you_mean(profile, names(rules)) or f" (known: {', '.join(names(rules))})"
        raise UsageError(f"There is no profile {profile[:40]}{hint}; list it under `servers` in rules.yaml.")
    if profile == DEFAULT_PROFILE or (profile == PRACTICE and not settings.mc_host):
        if not settings.mc_host:
            return _for_practice(settings).model_copy(update={"mc_port": settings.mc_port})
        return settings.model_copy(update={"may_transfer_to": rules.may_transfer_to})
    if profile == PRACTICE:
        return _for_practice(settings)
    server = rules.servers[profile]
    return _elsewhere(
        settings,
        profile=profile,
        mc_host=server.address.host,
        mc_port=server.address.port,
        mc_username=server.username or settings.mc_username,
        mc_version=server.version,
        mc_auth_mode=server.auth or settings.mc_auth_mode,
        mc_authme_password=settings.profile_passwords.get(password_suffix(profile)),
        may_transfer_to=server.may_transfer_to,
        practice_speed=settings.practice_speed if server.address.is_local else 1,
    )


def worded_for(profile: str, failure: ConnectionFailure) -> ConnectionFailure:
    """Remedies name the settings of `.env`, but a listed profile has its own."""
    if profile in (DEFAULT_PROFILE, PRACTICE):
        return failure
    sentence = str(failure).replace("MC_AUTHME_PASSWORD", f"MC_AUTHME_PASSWORD_{password_suffix(profile)}")
    if re.search(r"MC_(HOST|VERSION|AUTH_MODE)\b", str(failure)):
        sentence += f" For the profile {profile}, set that under `servers` in rules.yaml."
    return ConnectionFailure(failure.reason, sentence, fatal=failure.fatal, wait=failure.wait)


def _for_practice(settings: Settings) -> Settings:
    """The practice world has one version and no accounts, whatever `.env` says of a real server."""
    is_address = "@" in settings.mc_username
    return _elsewhere(
        settings,
        profile=PRACTICE,
        mc_host=None,
        mc_port=None,
        mc_username=Settings().mc_username if is_address else settings.mc_username,
        mc_version="auto",
        mc_auth_mode="offline",
        mc_authme_password=None,
    )


def _elsewhere(settings: Settings, **changes: object) -> Settings:
    # The default server's password is of no use here, but it is still a secret.
    kept = {"": settings.mc_authme_password} if settings.mc_authme_password else {}
    return settings.model_copy(update={**changes, "profile_passwords": {**settings.profile_passwords, **kept}})
