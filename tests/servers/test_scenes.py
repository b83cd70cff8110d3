"""The real bot on a server that others wrote. One server and one bot play all the scenes of a version."""

import pytest

from tests.servers import scenes
from tests.servers.launch import servers_to_run
from tests.servers.server import GameServer
from tests.support.home import CHECKOUT

FOREST = CHECKOUT.parent / "shared" / "worlds" / "forest"
SERVERS = servers_to_run()


@pytest.mark.long
@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    "terrain", [pytest.param(FOREST, id="forest") if FOREST.is_dir() else pytest.param(None, id="flat")]
)
@pytest.mark.parametrize("kind", SERVERS, ids=lambda kind: kind.version)
async def test_a_first_day(kind, terrain, tmp_path, home, model):
    async with GameServer.open(kind, tmp_path, terrain, scenes.SPAWN) as server:
        alex = await server.add_player("Alex", at=scenes.FRIEND)
        if not terrain:
            await scenes.plant_birches(server)
        bot = await server.admit(home)
        await bot.sees("Alex")
        await scenes.it_comes_when_called(server, bot, model, alex)
        for scene in scenes.BODY:
            await scene(server, bot)
        # The mind is the same at every version.
        if kind is SERVERS[0]:
            await scenes.it_asks_before_a_gift(server, bot, model, alex)
            await scenes.it_learns_a_skill(server, bot, model, alex)
            # Older releases of Minestom write bees in a layout that the game had left; see test_components.py.
            await scenes.it_asks_before_it_throws_out_bees(server, bot)
        await scenes.it_walks_again_after_dying_on_the_way(server, bot)
        assert len(bot.journal("joined")) == 1
        await bot.stop()
