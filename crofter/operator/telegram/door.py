"""Opens the Telegram door, when a token is set."""

import asyncio
import importlib

from crofter.core.errors import CrofterError
from crofter.core.tasks import Tasks, load_aside
from crofter.operator.service import Operator
from crofter.operator.telegram.access import Access
from crofter.operator.telegram.office import Office
from crofter.operator.telegram.pushes import Pushes


async def serve_telegram(operator: Operator) -> None:
    if not (access := Access.of(operator.bot.gate.means.settings)):
        return
    office = Office(operator, access)
    pushes = Pushes(office)
    if not access.listed:
        office.complain("chats", "Telegram obeys nobody yet; send the bot /start, and it tells you what to set.")
    with operator.listeners.during(pushes.follow):
        try:
            await _correspond(office, pushes)
        except CrofterError as error:
            office.complain("proxy", str(error))
        # The token or the proxy is of no use. Pushes still go into the bag, for when it is mended.
        await asyncio.Event().wait()


async def _correspond(office: Office, pushes: Pushes) -> None:
    # The library is slow to load, and the bot is joining meanwhile.
    await load_aside(importlib.import_module, "telegram")
    from crofter.operator.telegram.client import connect
    from crofter.operator.telegram.courier import Courier
    from crofter.operator.telegram.reception import Reception

    tasks = Tasks()
    async with connect(office.access) as client:
        try:
            for chat in office.access.reachable:
                tasks.start(Courier(office, client, chat).run())
            tasks.start(pushes.send_digests())
            await Reception(office, client).run()
        finally:
            await tasks.cancel_all()
