"""Coordinates as people type them, on every surface that reads text."""

import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.core.coordinates import absolute, parse_point, read_axis
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.prompts import Prompts
from crofter.core.values import Call, Position
from crofter.mind.commands import look_up, parse_command
from crofter.operator.command import read_arguments

HERE = Position(10.5, 70, -3.25)
FORMS = (
    "{x} {y} {z}",
    "{x}, {y}, {z}",
    "{x},{y},{z}",
    "({x}, {y}, {z})",
    "[{x}; {y}; {z}]",
    "x={x} y={y} z={z}",
    "x={x}, y={y}, z={z}",
    "x={x},y={y},z={z}",
    "X: {x} Y: {y} Z: {z}",
    "z{z} x{x} y{y}",
    "XYZ: {x} / {y} / {z}",
    "Block: {x} {y} {z} [4 0 8]",
    "Targeted Block: {x}, {y}, {z}",
    "/tp @s {x} {y} {z}",
    "/execute in minecraft:overworld run tp @s {x} {y} {z} -91.35 12.00",
    "/setblock {x} {y} {z} minecraft:oak_log[axis=y]",
)
PROMPTS = Prompts(Home(Path(__file__).parent))
quickly = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@st.composite
def axes(draw):
    """How an axis is written, and the number that it means, apart from `~`."""
    places = draw(st.sampled_from([0, 1, 3]))
    written = f"{draw(st.floats(-29_000_000, 29_000_000)):.{places}f}"
    return draw(st.sampled_from([(written, float(written)), (f"~{written}", float(written)), ("~", 0)]))


def block_of(args):
    return tuple(read_axis(value) for axis, value in sorted(absolute(args, HERE).items()) if axis != "dimension")


def summons(line, **options):
    return look_up(line, "Alex", "Crofter", PROMPTS, ["spawn", "old mill"], **options)


@quickly
@given(st.sampled_from(FORMS), axes(), axes(), axes())
def test_every_form_means_the_same_block_on_every_surface(form, x, y, z):
    text = form.format(x=x[0], y=y[0], z=z[0])
    meant = tuple(
        math.floor(number + (own if written.startswith("~") else 0))
        for (written, number), own in zip((x, y, z), HERE, strict=True)
    )
    assert block_of(parse_command(f"!goto {text}", "Alex").args) == meant
    assert block_of(summons(f"Crofter, come to {text} please!").args) == meant
    assert block_of(read_arguments(tuple(text.split()))) == meant


@quickly
@given(st.lists(st.sampled_from([*"0123456789 ,.-+~^=:/exyz(", "nan", "inf", "1e999", "٣", "²", "\n"])).map("".join))
def test_any_text_gives_a_block_in_the_world_or_a_clear_error(text):
    try:
        block = block_of(parse_point(text))
    except UsageError as error:
        assert "such as 100 64 -200" in str(error) or "within the world" in str(error)
    else:
        assert len(block) in (2, 3)
        assert all(abs(axis) <= 30_000_000 for axis in block)


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("100 -200", (100, -200)),
        ("z=-200 x=100", (100, -200)),
        ("1,250 64 -2,000", (1250, 64, -2000)),
        ("1,000 -2,000", (1000, -2000)),
        ("100,5 64 -200,3", (100, 64, -201)),
        ("100,500 / 64,00000 / -200,300", (100, 64, -201)),
        ("100 64 \N{MINUS SIGN}200", (100, 64, -200)),
    ],
)
def test_looser_forms_are_read_as_people_mean_them(text, block):
    assert block_of(parse_point(text)) == block


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("nan 64 0", "x should be a finite number"),
        ("0 64 -Infinity", "z should be a finite number"),
        ("1e999 64 0", "finite"),
        ("12 high 40", "y should be a finite number"),
        ("99999999 64 0", "within the world"),
        ("^ ^ ^3", "~ works"),
        ("100", "x y z"),
        ("1 2 3 4", "x y z"),
    ],
)
def test_nonsense_is_named(text, words):
    with pytest.raises(UsageError, match=words):
        parse_command(f"!goto {text}", "Alex")


@pytest.mark.parametrize(
    ("command", "phrase", "call"),
    [
        ("!come", "come here", Call("goto", {"player": "Alex"})),
        ("!follow me", "follow me", Call("follow", {"player": "Alex"})),
        ("!guard", "guard me please", Call("guard", {"player": "Alex"})),
        ("!go to spawn", "go to spawn", Call("goto", {"place": "spawn"})),
        ("!home", "Crofter, go home!", Call("goto", {"place": "home"})),
        ("!goto the old mill", "meet me at the old mill", Call("goto", {"place": "the old mill"})),
        ("!where", "where are you?", Call("where")),
    ],
)
def test_a_summons_is_the_same_call_as_a_command_and_as_a_phrase(command, phrase, call):
    assert parse_command(command, "Alex") == summons(phrase) == call


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("!place item=dirt 2 64 -3", {"item": "dirt", "x": "2", "y": "64", "z": "-3"}),
        ("!place 2, 64, -3 item=dirt", {"item": "dirt", "x": "2", "y": "64", "z": "-3"}),
        ('!build shape="wall 3x2" ~ ~ ~4', {"shape": "wall 3x2", "x": "~", "y": "~", "z": "~4"}),
        ("!say text=diamonds 2 64 -3", {"text": "diamonds 2 64 -3"}),
        ("!craft item=oak planks", {"item": "oak planks"}),
    ],
)
def test_bare_coordinates_may_stand_beside_other_arguments(line, args):
    assert parse_command(line, "Alex").args == args


@pytest.mark.parametrize("line", ["go to bed", "come to 5 guys", "go together", "I go to spawn a lot"])
def test_talk_among_players_is_no_summons(line):
    assert summons(line) is None


def test_the_same_words_are_a_summons_when_the_bot_is_addressed():
    assert summons("Crofter, go to bed", addressed=True) == Call("goto", {"place": "bed"})
