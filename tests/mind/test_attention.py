"""When people count as wanting the bot, or as talking."""

import asyncio
import math
from types import SimpleNamespace

from crofter.core.listeners import Listeners
from crofter.core.values import Event
from crofter.mind.attention import Attention
from tests.mind.parts import SteppedClock


def attention_with(idle_after):
    services = SimpleNamespace(
        clock=SteppedClock(),
        settings=SimpleNamespace(idle_after_seconds=idle_after),
        body=SimpleNamespace(listeners=Listeners()),
        journal=SimpleNamespace(listeners=Listeners()),
        wakeup=asyncio.Event(),
    )
    return Attention(services), services


def test_only_being_wanted_starts_the_quiet_anew():
    attention, services = attention_with(idle_after=600)
    services.clock.seconds = 595
    services.body.listeners.tell(Event("heard"))
    assert attention.idle_from() == 600
    services.clock.seconds = 609
    assert attention.is_listening()
    services.clock.seconds = 610
    assert not attention.is_listening()
    services.clock.seconds = 700
    attention.note_wanted()
    assert attention.idle_from() == 1300


def test_talk_that_never_lets_up_leaves_about_half_the_time_for_work():
    (attention, services), free = attention_with(idle_after=600), 0
    for second in range(3600):
        services.clock.seconds = second
        if second % 4 == 0:
            services.body.listeners.tell(Event("heard"))
        free += not attention.is_listening()
    assert 1600 < free < 2000


def test_a_project_begins_at_once_but_waits_a_minute_after_a_summons():
    attention, services = attention_with(idle_after=None)
    services.clock.seconds = 100
    services.journal.listeners.tell(Event("project", {"state": "started"}))
    services.clock.seconds = 101
    attention.note_wanted()
    assert attention.projects_from() == 103
    services.clock.seconds = 200
    attention.note_wanted()
    assert (attention.projects_from(), attention.idle_from()) == (260, math.inf)
