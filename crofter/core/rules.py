"""`rules.yaml`: the lists that the rails and the ears work from."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from crofter.core.boxes import HIGHEST, LOWEST, Box
from crofter.core.chat_formats import ChatRules
from crofter.core.documents import Strict, parse_yaml, read_text
from crofter.core.servers import Listed, ProfileName, Server

Dimension = Literal["overworld", "the_nether", "the_end"]
Forbidden = Literal["edits", "entry"]
"""Where entry is forbidden, so are edits."""


def _check_corner(corner: tuple[float, ...]) -> tuple[float, ...]:
    if len(corner) not in (2, 3):
        raise ValueError("a corner is [x, z] or [x, y, z]")
    return corner


Corner = Annotated[tuple[float, ...], AfterValidator(_check_corner)]


class ListedArea(Strict):
    name: str = Field(min_length=1, max_length=60)
    corner: Corner = Field(alias="from")
    other_corner: Corner = Field(alias="to")
    forbid: Forbidden = "edits"
    dimension: Dimension = "overworld"

    @model_validator(mode="after")
    def _corners_are_alike(self) -> Self:
        if len(self.corner) != len(self.other_corner):
            raise ValueError("give a y in both corners or in neither")
        return self

    @property
    def box(self) -> Box:
        one, other = self.corner, self.other_corner
        if len(one) == 3:
            return Box.between(one, other)
        return Box.between((one[0], LOWEST, one[1]), (other[0], HIGHEST, other[1]))


class ListedChest(Strict):
    at: tuple[float, float, float]
    dimension: Dimension = "overworld"


RUBBLE = (
    *("dirt", "coarse_dirt", "gravel", "sand", "cobblestone", "cobbled_deepslate", "granite", "diorite", "andesite"),
    *("tuff", "calcite", "netherrack", "rotten_flesh", "poisonous_potato", "spider_eye", "*_seeds", "leaf_litter"),
)


class Rules(Strict):
    may_give: tuple[str, ...] = ()
    """Items that anyone may be given without approval; `*` matches any part of a name."""
    may_discard: tuple[str, ...] = RUBBLE
    """Items that it throws away without approval."""
    chests: tuple[ListedChest, ...] = ()
    """Containers that it may use though it did not place them."""
    build_margin: int = Field(3, ge=1, le=8)
    """How many blocks around other people's work it neither digs nor fills without approval."""
    base_radius: int = Field(192, ge=32)
    """How far from its base idle life goes, depth included."""
    base_clearance: int = Field(48, ge=8, le=64)
    """How far from builds, areas and named places it puts its base."""
    areas: tuple[ListedArea, ...] = ()
    approval_hours: float = Field(24, gt=0, le=24 * 365)
    """How long a call that the gate held can still be approved."""
    chat: ChatRules = ChatRules()
    servers: dict[ProfileName, Server] = Field(default_factory=dict)
    may_transfer_to: tuple[Listed, ...] = ()
    """Where the server of MC_HOST may send the bot."""
    address_book: dict[str, int] = Field(default_factory=dict)
    """Game names, each with that person's Telegram user id. It gives nobody any right."""

    def player_on_telegram(self, user_id: int) -> str | None:
        return next((name for name, theirs in self.address_book.items() if theirs == user_id), None)


def load_rules(path: Path) -> Rules:
    return parse_yaml(Rules, read_text(path), path.name)
