"""A connection that still brings the server's packets, and takes none of the bot's."""

from benchmarks.soak.server import Server
from crofter.practice.options import WorldOptions
from tests.support.home import NAME
from tests.support.scene import SCENE_OPTIONS


async def test_what_the_server_never_heard_of_is_no_success_and_closes_no_area(home):
    async with Server(WorldOptions(**SCENE_OPTIONS), NAME) as server:
        home.use_world(server.world)
        await home.start(MC_PORT=server.port)
        assert (await home.do("goto", x=3, z=0))["status"] == "verified"

        server.deaden("up")
        outcomes = [await home.do("dig", x=4, y=63, z=1), await home.do("goto", x=9, z=0)]

        assert [(each["status"], each["reason"]) for each in outcomes] == [("unknown", "no_answer")] * 2
        assert await server.world.distance(NAME, (3, 64, 0)) < 2
        assert not home.journal("area_marked")
        await home.stop()
