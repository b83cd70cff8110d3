"""A real model, on a real local server, drives the real bot."""

import asyncio
import os

import pytest

from tests.support import smollm
from tests.support.home import NAME
from tests.support.scene import eventually

SIZE = "360M"
# The first request reads the whole prompt, which on a busy machine takes minutes.
PATIENCE = 480


@pytest.fixture
async def real_model(home):
    if os.environ.get("CI") == "true":
        await asyncio.to_thread(smollm.prepare, SIZE)
    elif not smollm.is_prepared(SIZE):
        pytest.skip(f"SmolLM2 is not downloaded; `python -m tests.support.smollm prepare {SIZE}` does that")
    async with smollm.served(SIZE) as url:
        home.environment.update(
            OPENAI_BASE_URL=url, MODEL="SmolLM2", MODEL_OUTPUT="json", MODEL_TIMEOUT_SECONDS=str(PATIENCE)
        )
        yield


@pytest.mark.long
@pytest.mark.timeout(2 * PATIENCE)
@pytest.mark.world(speed=1)
@pytest.mark.settings(NARRATION="off")
async def test_smollm2_sends_the_bot_where_a_player_asks(world, real_model, bot, alex):
    # No phrasebook knows this wording, so only the model can have moved it.
    await alex.say("Crofter, walk over to 6 64 -9")
    await eventually(lambda: bot.journal("model_usage") or bot.journal("model_failed"), within=PATIENCE)
    print(bot.journal("model_failed") or (await bot.verb("why"))["steps"][2:])
    await world.sees_arrive(NAME, (6, 64, -9), radius=2)
    usage = bot.journal("model_usage")[0]
    assert not usage["estimated"]
    assert usage["input_tokens"] > 500
