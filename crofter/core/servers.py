"""The server profiles of `rules.yaml`."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from crofter.core.address import Address
from crofter.core.documents import Strict
from crofter.core.settings import DEFAULT_PROFILE, PRACTICE, AuthMode, Username


def _check_name(name: str) -> str:
    if name in (DEFAULT_PROFILE, PRACTICE):
        raise ValueError(f"the profile {name} is built in; choose another name")
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,31}", name):
        raise ValueError("a profile's name has lower-case letters, digits and hyphens, such as friends")
    return name


def _check_version(version: object) -> object:
    if not isinstance(version, str):
        # YAML reads 1.20 as the number 1.2.
        raise ValueError('write the version in quotes, such as "1.20"')
    return version


ProfileName = Annotated[str, AfterValidator(_check_name)]
Listed = Annotated[Address, BeforeValidator(lambda text: Address.parse(str(text)))]


class Server(Strict):
    address: Listed
    username: Username | None = None
    auth: AuthMode | None = None
    version: Annotated[str, BeforeValidator(_check_version)] = "auto"
    may_transfer_to: tuple[Listed, ...] = ()
