"""Pictures from the real renderer."""

import base64
import io
import json
import re
import zlib

import psutil
import pytest
from PIL import Image

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.node import ensure_packages
from crofter.core.values import Ended
from crofter.sight.camera import Camera
from crofter.sight.renderer import Renderer
from tests.support.home import NAME
from tests.support.model import calls
from tests.support.scene import eventually, is_gone, need_program

SKY = (169, 203, 255)


@pytest.fixture(autouse=True)
def installed():
    need_program("chromium")
    ensure_packages("renderer")


def middle(png):
    return Image.open(io.BytesIO(png)).convert("RGB").getpixel((384, 240))


def strongest(colour):
    return "rgb"[colour.index(max(colour))]


def renderer_processes(pid=None):
    roots = [each for each in psutil.Process(pid).children() if "renderer/main.js" in " ".join(each.cmdline())]
    return [each for root in roots for each in (root, *root.children(recursive=True))]


@pytest.mark.settings(LOOK_COOLDOWN_SECONDS=0, LOOKS_PER_HOUR=2, NARRATION="off")
async def test_what_a_player_shows_goes_to_the_vision_model(world, model, bot, alex):
    await world.fill((8, 64, 12), (12, 68, 12), "red_concrete")
    await world.teleport("Alex", (10, 64, 0), yaw=0, pitch=0)
    await eventually(lambda: bot.do("view", player="Alex"), lambda seen: "red_concrete" in seen["detail"])
    assert not renderer_processes(bot.process.pid)
    model.on("look what I built", calls("look"))
    model.on("A tall red wall", "What a fine red wall!")
    # Like drafts, pictures come without tools.
    model.on_drafting("A tall red wall.")
    await alex.say("Crofter, look what I built")
    await alex.hears("fine red wall", sender=NAME)
    first, shown, _answer, _check = (json.dumps(request) for request in model.requests)
    assert "2 of 2 left" in first
    assert strongest(middle(base64.b64decode(re.search(r"data:image/png;base64,([^\"]+)", shown)[1]))) == "r"

    await world.fill((8, 64, 12), (12, 68, 12), "blue_concrete")
    await eventually(lambda: bot.do("view", player="Alex"), lambda seen: "blue_concrete" in seen["detail"])
    picture = (await bot.cli("look", "10", "65", "12", "--json")).json
    assert picture["caption"] == "Looking south-east from 0 64 0, in plains."
    assert middle(base64.b64decode(picture["png"]))[2] > 1.5 * middle(base64.b64decode(picture["png"]))[1]
    assert middle(base64.b64decode((await bot.verb("look", direction="up"))["png"])) == SKY

    model.on_drafting(400)
    assert (await bot.do("look"))["reason"] == "no_vision"
    assert (await bot.do("look"))["reason"] == "look_budget"
    model.on("still there", "Still here.")
    assert (await bot.verb("ask", text="still there?"))["reply"] == "Still here."

    family = renderer_processes(bot.process.pid)
    sockets = [each for process in family if not is_gone(process) for each in process.net_connections("tcp")]
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
    assert {each.raddr.ip for each in sockets if each.raddr} <= {"127.0.0.1"}
    await bot.stop(kill=True)
    await eventually(lambda: all(map(is_gone, family)), what="the renderer to end with the bot")


def wall_of(name, **properties):
    """Two blocks north of a camera that is deep below y 0."""
    cells = b"".join(b"\x01\x00" if index >> 4 & 15 == 6 else b"\x00\x00" for index in range(4096))
    kinds = [("air", {}), (name, properties)]
    return {
        "camera": {"eye": {"x": 8.5, "y": -39.7, "z": 8.5}, "yaw": 0, "pitch": 0},
        "range": 48,
        "under": "sky",
        "dimension": "overworld",
        "is_day": True,
        "biome": "plains",
        "entities": [],
        "palette": [{"name": kind, "properties": more, "cube": False, "transparent": True} for kind, more in kinds],
        "sections": [{"x": 0, "y": -3, "z": 0, "cells": base64.b64encode(zlib.compress(cells)).decode()}],
    }


async def test_the_renderer_fills_the_viewers_gaps_and_stops_when_unused(monkeypatch):
    clock = Clock()
    renderer = Renderer(clock)
    try:
        with monkeypatch.context() as patch, pytest.raises(CrofterError, match="The renderer failed"):
            patch.setenv("CROFTER_CHROMIUM", "false")
            await renderer.render(wall_of("stone"))
        stairs = wall_of("warped_stairs", facing="north", half="bottom", shape="straight")
        assert max(middle(await renderer.render(stairs))) < 140
        assert strongest(middle(await renderer.render(wall_of("lime_bed", facing="north", part="foot")))) == "g"
        red, green, blue = middle(await renderer.render(wall_of("cinnabar")))[:3]
        assert red > 1.5 * green > 1.5 * blue
        family = renderer_processes()
        assert len(family) > 1
        clock.speed = 1000
        assert strongest(middle(await renderer.render(wall_of("chest", facing="east")))) == "r"
        await eventually(lambda: all(map(is_gone, family)), what="the unused renderer to stop")
    finally:
        await renderer.stop()


async def test_the_budget_and_the_cool_down_pass_with_time(tmp_path):
    clock, now = Clock(), [0]
    clock.monotonic = lambda: now[0]
    camera = Camera(tmp_path, None, clock, looks_an_hour=2, cool_down=10)
    told = []
    for now[0] in (0, 4, 10, 30, 3599, 3600, 3605, 3611):
        try:
            camera.spend()
            told.append("taken")
        except Ended as refused:
            told.append(re.search(r"\d+ \w+", refused.outcome.detail)[0])
    assert told == ["taken", "6 s", "taken", "60 min", "1 min", "taken", "1 min", "taken"]
