"""The manners: features of public servers, such as a login or claims, that a practice world can imitate."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, get_args

from pydantic.alias_generators import to_camel

from crofter.core.errors import UsageError

Language = Literal["en", "ru"]
ClaimPlugin = Literal["worldguard", "griefprevention"]
USUAL_BAN_REASON = "Banned by an operator."


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{what} is {' or '.join(choices)}, not {value!r}.")


def _check_range(what: str, value: float, low: int, high: int) -> None:
    if not low <= value <= high:
        raise UsageError(f"{what} is from {low} to {high}, not {value}.")


@dataclass(frozen=True)
class LoginGate:
    """Like AuthMe. Scripted players walk past it."""

    language: Language = "en"
    captcha: bool = False
    hold_health: bool = False
    """Send no health before login, so that Mineflayer does not count itself spawned."""
    sessions: bool = False
    """Let back in, with no prompt, whoever left logged in less than ten minutes ago."""
    timeout: float = 30
    """Game seconds."""
    accounts: Mapping[str, str] = field(default_factory=dict)
    """Passwords by name, of those who have registered before."""

    def __post_init__(self) -> None:
        _check_choice("The login gate's language", self.language, get_args(Language))
        _check_range("The login gate's time-out in seconds", self.timeout, 1, 86_400)


@dataclass(frozen=True)
class Claim:
    """Corners are `(x, z)`, and are inside it. It takes every height."""

    owner: str
    corner: tuple[int, int]
    other_corner: tuple[int, int]
    plugin: ClaimPlugin = "worldguard"
    no_entry: bool = False

    def __post_init__(self) -> None:
        _check_choice("A claim's plugin", self.plugin, get_args(ClaimPlugin))
        for corner in (self.corner, self.other_corner):
            if len(corner) != 2 or not all(abs(part) < 30_000_000 for part in corner):
                raise UsageError(f"A claim's corner is an x and a z within the world, not {corner}.")


@dataclass(frozen=True)
class PluginChat:
    """Chat and whispers go out as system text, with no sender's UUID."""

    format: str = "{rank}{name}: {text}"
    """`{rank}` is `[VIP] `, or nothing; `{name}` is the nickname if there is one."""
    ranks: Mapping[str, str] = field(default_factory=dict)
    nicknames: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if "{text}" not in self.format:
            raise UsageError(
                f"A chat format needs {{text}}, and may have {{rank}} and {{name}}; {self.format!r} has none."
            )


@dataclass(frozen=True)
class Manners:
    login: LoginGate | None = None
    claims: Sequence[Claim] = ()
    spawn_protection: int = 0
    """A radius in blocks."""
    chat: PluginChat | None = None
    resource_packs: int = 0
    """How many are offered during configuration."""
    whitelist: Sequence[str] | None = None
    bans: Mapping[str, str] = field(default_factory=dict)
    """Reasons by name."""
    delay_ms: int = 0
    """There and back, in game time."""
    anti_xray: int = 0
    """Paper's engine mode: 1, 2 or 3, or 0 for none."""
    anti_cheat: bool = False
    hidden_seed: Literal["zero", "random"] | None = None
    """What is sent in place of the hashed seed, as by plugins against seed cracking."""

    def __post_init__(self) -> None:
        _check_range("The radius of spawn protection", self.spawn_protection, 0, 10_000)
        _check_range("The number of resource packs", self.resource_packs, 0, 16)
        _check_range("The delay in milliseconds", self.delay_ms, 0, 10_000)
        _check_range("The engine mode of anti-xray", self.anti_xray, 0, 3)

    def to_request(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda fields: {to_camel(name): value for name, value in fields})


@dataclass(frozen=True)
class PackReply:
    player: str
    pack: int | None
    """Counted from 1; None for an id that was never offered."""
    result: str
    """Such as `accepted`, `loaded` or `declined`."""


class MannersControl:
    """A running world's manners. A login gate, packs and a whitelist apply from the next join, anti-xray to the
    chunks that are sent from then on, and the rest at once."""

    def __init__(self, manners: Manners, control: Callable[..., Awaitable[Any]]) -> None:
        self.current = manners
        self._control = control

    async def set(self, manners: Manners) -> None:
        self.current = manners
        await self._control("set_manners", manners=manners.to_request())

    async def claim(self, claim: Claim) -> None:
        await self.set(replace(self.current, claims=(*self.current.claims, claim)))

    async def ban(self, player: str, reason: str = USUAL_BAN_REASON) -> None:
        await self.set(replace(self.current, bans={**self.current.bans, player: reason}))

    async def accounts(self) -> dict[str, str]:
        """The login gate's passwords, by name."""
        return dict(await self._control("accounts"))

    async def logged_in(self) -> list[str]:
        """Those online whom the login gate does not hold."""
        return list(await self._control("logged_in"))

    async def pack_replies(self) -> list[PackReply]:
        return [PackReply(**reply) for reply in await self._control("resource_pack_replies")]
