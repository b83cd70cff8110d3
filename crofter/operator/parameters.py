"""The types of verbs' parameters that need pydantic or the bot.

A file in verbs/ imports them under `TYPE_CHECKING`, and `Verb.checked` looks them up here.
"""

from typing import Annotated

from pydantic import Field, PositiveInt

from crofter.abilities.looking.view import Direction
from crofter.abilities.memory.records import LONGEST_NOTE
from crofter.sight.map.tiles import FARTHEST
from crofter.store.controls import Driver

__all__ = ["Axis", "Direction", "Driver", "NoteText", "PositiveInt", "Radius", "SkillCount", "Takes", "Width"]

_WORLD_EDGE = 30_000_000

Axis = Annotated[int, Field(ge=-_WORLD_EDGE, le=_WORLD_EDGE)]
NoteText = Annotated[str, Field(max_length=LONGEST_NOTE, pattern=r"\S")]
Radius = Annotated[int, Field(ge=8, le=FARTHEST)]
SkillCount = Annotated[int, Field(ge=1, le=200)]
Takes = Annotated[int, Field(ge=1, le=10)]
Width = Annotated[int, Field(ge=20, le=400)]
