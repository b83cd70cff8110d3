"""Runs the bot, with its surfaces, until it is told to stop."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NoReturn

from filelock import FileLock, Timeout

from crofter.abilities.projects.records import Projects
from crofter.assembly import assemble, for_present_world
from crofter.body.connection import Connection
from crofter.body.profiles import ProfileChoice, current_settings, settings_for
from crofter.core.address import Address
from crofter.core.clock import Clock
from crofter.core.documents import read_text
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.prompts import check_prompts
from crofter.core.rules import load_rules
from crofter.core.settings import DEFAULT_PROFILE, PRACTICE, Settings, load_settings
from crofter.core.signals import exit_when_stuck, until_signalled
from crofter.core.tasks import Tasks, first_of
from crofter.core.values import Json
from crofter.kernel.job import CHANGE_OF_WORLD, SHUTDOWN
from crofter.kernel.jobs import close_unfinished
from crofter.operator import views
from crofter.operator.bot import Bot
from crofter.operator.http.api import Mount, serve_api
from crofter.operator.http.page import mount_page
from crofter.operator.procedures.forgetting import finish_forgetting
from crofter.operator.service import Moves, Operator, Surface, open_surfaces
from crofter.operator.setup.program import record_program
from crofter.operator.setup.watcher import watch_edits
from crofter.operator.telegram.start import serve_telegram
from crofter.operator.terminal.feed import Feed
from crofter.operator.verb import Actor
from crofter.operator.verbs.jobs import hold
from crofter.operator.views import UncroppedConsole
from crofter.practice.hosting import host_practice_world, until_failed
from crofter.store import backlog, format_check, modes

USER_AS_PLAYER = "Player"
SECONDS_TO_END_JOBS = 1.5
SURFACES: dict[str, Surface] = {"Telegram": serve_telegram, "The watch on edits": watch_edits}
MOUNTS: list[Mount] = [mount_page]


async def run(
    home: Home, settings: Settings, warnings: list[str], *, headless: bool, bridge: Connection | None = None
) -> None:
    """`settings` are those of `.env`, before any profile. `bridge` is a child that was started ahead of time."""
    warnings = [*warnings, *check_prompts(home)]
    if not read_text(home.rules_file).strip():
        warnings.append("rules.yaml is missing or empty, so no area is listed and every rule is at its default.")
    bot = assemble(home, current_settings(home, settings))
    # Read now, so that a broken file of phrases stops the start and not a conversation.
    for language in bot.prompts.languages:
        language.phrase("started")
    moves = Moves(lambda profile: assemble(home, settings_for(profile, settings, load_rules(home.rules_file))))
    operator = Operator(bot, running=True, moves=moves)
    with _only_instance(home):
        bot.presence.claim()
        format_check.stamp(home)
        record_program(home)
        with contextlib.suppress(CrofterError):
            await finish_forgetting(bot)
        bot.presence.away = (whereabouts := ProfileChoice.load(home)).away
        if whereabouts.profile != DEFAULT_PROFILE and (settings.mc_host or whereabouts.profile != PRACTICE):
            warnings = [*warnings, _last_joined(whereabouts.profile, bot.services.settings.profile)]
        # In a thread, since years of state are many files, and the folder itself is closed already.
        threading.Thread(target=modes.tighten, args=[home.state], daemon=True).start()
        signalled = asyncio.create_task(until_signalled())
        async with serve_api(operator, MOUNTS), open_surfaces(operator, SURFACES):
            moved = await _run_on_server(operator, moves, signalled, warnings, bridge, headless=headless)
            while moved:
                operator.move_to(moved)
                moved = await _run_on_server(operator, moves, signalled, [], None, headless=headless)


async def _run_on_server(
    operator: Operator,
    moves: Moves,
    signalled: asyncio.Task[None],
    warnings: list[str],
    bridge: Connection | None,
    *,
    headless: bool,
) -> Bot | None:
    """Runs the operator's bot on its server. Returns the bot that takes over, or None at the end."""
    bot, console, tasks = operator.bot, UncroppedConsole(highlight=False), Tasks()
    settings = bot.services.settings
    async with AsyncExitStack() as stack:
        stack.callback(bot.presence.release)
        feed = Feed(bot, console)
        feed.start()
        _settle_last_run(bot)
        _print_warnings(bot, feed, warnings)

        world, address = None, settings.address
        if not address:
            save_dir = bot.home.state / PRACTICE / "world"
            hosting = host_practice_world(save_dir, settings.mc_port, settings.practice_speed)
            if not (world := await first_of(hosting, asyncio.shield(signalled))):
                return None
            stack.push_async_callback(world.stop)
            address = Address("127.0.0.1", world.port)
            feed.tell(f"The practice world is at {address}; you can join it with Minecraft 1.21.4.")

        main_tasks: list[Awaitable[Bot | None]] = [asyncio.shield(signalled), moves.next(), _run_each_world(operator)]
        if world:
            main_tasks.append(until_failed(world))
        if headless:
            tasks.start(exit_when_stuck())
        else:
            player = await world.add_player(USER_AS_PLAYER) if world else None
            main_tasks.append(_at_terminal(operator, console, player.say if player else None))
        # The main tasks end first, and with them the jobs, so that each has a known outcome before the body leaves.
        stack.push_async_callback(tasks.cancel_all)
        staying = tasks.start(bot.presence.stay(address, bridge, bot.server.recogniser))
        return await first_of(*main_tasks, asyncio.shield(staying))


async def _run_each_world(operator: Operator) -> NoReturn:
    """Runs the bot of the present world, and replaces it whole when the world is another. The connection stays."""
    server = operator.bot.server
    while True:
        bot, background, why = operator.bot, Tasks(), SHUTDOWN
        server.recogniser.opened(bot.world, bot.services.ledger)
        for upkeep in bot.background:
            background.start(upkeep())
        try:
            await first_of(bot.life.run(), server.recogniser.until_outdated())
            why = CHANGE_OF_WORLD
            bot.mind.lost_work.tell_what_stays_behind()
        finally:
            await _end_jobs(bot, why)
            await background.cancel_all()
            await bot.camera.renderer.stop()
        bot.wiring.close()
        # The next bot reads the server's files anew, so what waited for room on the disk should be in them.
        backlog.retry()
        operator.bot = for_present_world(server)
        _settle_last_run(operator.bot)


def _settle_last_run(bot: Bot) -> None:
    """What the last run left: jobs that it began, approved jobs that it did not, and answers that it owed."""
    services = bot.services
    bot.mind.notifier.mailbox.open()
    close_unfinished(bot.journal, services.jobs, services.clock.now().date())
    bot.learner.hand_over_untold(bot.mind.notifier)
    bot.gate.queue.restore()
    services.get(Projects).close_unfinished()


async def _end_jobs(bot: Bot, why: str) -> None:
    """A body that does not answer must not hold up a stop. Its job then ends with the connection."""
    with contextlib.suppress(TimeoutError):
        async with Clock.wall_timeout(SECONDS_TO_END_JOBS):
            await bot.services.jobs.cancel_all(why)


async def import_bot(home: Home, folder: Path) -> Json:
    from crofter.operator.setup.importing import apply

    imported = apply.read_folder(folder, home)
    with _only_instance(home):
        # A home that cannot be opened must be found out before its `.env` is changed.
        assemble(home, load_settings(home.env_file)[0])
        names = apply.import_settings(imported, home)
        settings, _ = load_settings(home.env_file)
        bot = assemble(home, settings)
        for secret in imported.secrets:
            bot.secrets.add(secret)
        rest = await apply.import_rest(imported, home, settings.server_key, bot.library, bot.secrets)
    return {"from": imported.bot, "settings": names, **rest, "skipped": bot.secrets.hide_within(imported.skipped)}


async def _at_terminal(
    operator: Operator, console: UncroppedConsole, speak: Callable[[str], Awaitable[None]] | None
) -> None:
    from crofter.operator.terminal.prompt import Terminal

    loop = asyncio.get_running_loop()

    def perform(verb: str, params: Json) -> object:
        return asyncio.run_coroutine_threadsafe(operator.perform(verb, params, Actor("terminal")), loop).result()

    await Terminal(operator.bot.home, perform, console, attached=False, speak_as_player=speak).run()


def _last_joined(remembered: str, in_use: str) -> str:
    if remembered == in_use:
        return f"The bot was last sent to the profile {remembered}; `crofter join default` brings it back."
    return f"The profile {remembered} is no longer in rules.yaml, so the bot uses the default one."


@contextlib.contextmanager
def _only_instance(home: Home) -> Iterator[None]:
    lock = FileLock(home.state / "running.lock", timeout=0, mode=modes.FILE)
    try:
        modes.make_private(home.state)
        lock.acquire()
    except Timeout:
        raise CrofterError(f"Crofter is already running in {home.root}; stop that one, or use another home.") from None
    try:
        yield
    finally:
        lock.release()


def _print_warnings(bot: Bot, feed: Feed, warnings: list[str]) -> None:
    for warning in warnings:
        feed.tell(warning, "warn")
    if not bot.mind.thinking:
        feed.tell(
            "No model is set, so it knows only simple phrases and !commands. "
            "To add one, set OPENAI_API_KEY (or OPENAI_BASE_URL) and MODEL in .env."
        )
    if held := hold(bot.services.jobs.controls.to_json()):
        feed.tell(held, "warn")
    if pending := len(bot.services.escalations.pending()):
        feed.tell(f"{views.pending_count(pending)}; `escalations` lists them.", "warn")
