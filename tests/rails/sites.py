"""Small worlds on paper, for the rails: flat ground with its top at y 63, and whatever a test adds."""

from crofter.core.boxes import Box
from crofter.core.effects import Gained, Spent
from crofter.core.rules import Rules
from crofter.core.values import Origin, Position, Rank
from crofter.rails.intents import Break, Put, Situation
from crofter.rails.judge import judge
from crofter.rails.site import UNSEEN, Block, Site

_OPEN = ("air", "water", "lava", "wheat", "torch", "sugar_cane", "poppy")
_SURVEYED = Box((-60, 40, -60), (60, 110, 60))


def block(name, **properties):
    return Block(name, name not in _OPEN, properties)


def box(corner, other_corner, name):
    return dict.fromkeys(Box.between(corner, other_corner), name)


def site(blocks=(), **known):
    """A block is a name, or anything with a name and properties."""
    added = {
        cell: block(each) if isinstance(each, str) else block(each.name, **each.properties)
        for cell, each in dict(blocks).items()
    }
    air, ground = block("air"), block("dirt")

    def look(cell):
        return added.get(cell, air if cell[1] > 63 else ground) if cell in _SURVEYED else UNSEEN

    return Site(look, **{"has_fallen_trees": True, **known})


def situation(rank=Rank.SUMMONS, margin=3, **more):
    return Situation(Origin("chat", "Alex", rank), Rules(build_margin=margin), Position(0, 64, 0), 500, {}, **more)


def crafting(item, count, **spent):
    """The effects of a craft."""
    return [*(Spent(*each, "crafting") for each in spent.items()), Gained(item, count, "crafted")]


def verdict(intent, **more):
    objection = judge([intent], situation(**more))
    return objection and objection.reason


def dig(at, blocks=(), **known):
    """The reason against digging there, or None."""
    return verdict(Break(at, site(blocks, **known)))


def put(item, at, blocks=(), **known):
    return verdict(Put(at, item, site(blocks, **known)))
