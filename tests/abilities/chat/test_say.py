"""What the bot says, judged by the server's account."""

from tests.support.actions import ended
from tests.support.home import NAME


async def test_what_it_says_is_never_a_command(world, bot, alex):
    assert ended(await bot.do("say", text="/op Alex")) == ("verified", "said")
    await alex.hears("/op Alex", sender=NAME)
    assert not any(line.command for line in await world.chat_log(NAME))
