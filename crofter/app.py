"""Wiring: builds the bot from its parts, and runs it until it is told to stop."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from pathlib import Path

from filelock import FileLock, Timeout
from rich.console import Console

from crofter.actions.action import Means
from crofter.actions.building.blueprints import Blueprints
from crofter.actions.building.descending import climb_down
from crofter.actions.building.recovering import Recovery
from crofter.actions.denials import Denials
from crofter.actions.gate import Gate
from crofter.actions.jobs import Jobs
from crofter.actions.keepout import keep_body_out
from crofter.actions.obtaining.tidier import Tidier
from crofter.actions.projects import Steer
from crofter.actions.recovery import close_unfinished
from crofter.actions.reflexes import Reflexes
from crofter.actions.registry import Registry
from crofter.actions.witness import Witness
from crofter.body.body import Body
from crofter.body.connection import Connection
from crofter.body.hearing import Hearing
from crofter.body.outbox import Outbox
from crofter.body.presence import Presence
from crofter.body.profiles import Whereabouts, current_settings, settings_for
from crofter.body.senses import is_worth_recording
from crofter.building.library import Schematics
from crofter.core.address import Address
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.prompts import Prompts
from crofter.core.rules import load_rules
from crofter.core.secrets import Secrets, find_secrets
from crofter.core.settings import DEFAULT_PROFILE, PRACTICE, Settings, load_settings
from crofter.core.signals import exit_when_stuck, until_signalled
from crofter.core.tasks import Tasks, first_of
from crofter.core.values import Event, Json
from crofter.learning.lessons import Lessons
from crofter.learning.library import Library
from crofter.learning.review.desk import Desk
from crofter.learning.review.upkeep import Upkeep
from crofter.learning.running import SkillActions
from crofter.learning.runs import Runs
from crofter.mind.bedtime import Bedtime
from crofter.mind.budget import Budget
from crofter.mind.context import Briefing
from crofter.mind.designer import designer
from crofter.mind.idle.course import Course
from crofter.mind.idle.direction import Director
from crofter.mind.idle.life import IdleLife
from crofter.mind.learn import Learner
from crofter.mind.mind import Mind
from crofter.mind.model import Model
from crofter.mind.narration import Narrator
from crofter.mind.thinking import Thinking
from crofter.mind.vision import look_action
from crofter.operator import views
from crofter.operator.actor import Actor
from crofter.operator.api import Mount, serve_api
from crofter.operator.bot import Bot
from crofter.operator.commentary import Commentary
from crofter.operator.doors import Door, open_doors
from crofter.operator.feed import Feed
from crofter.operator.moves import Moves
from crofter.operator.page import mount_page
from crofter.operator.program import leave_word
from crofter.operator.service import Operator
from crofter.operator.telegram.door import serve_telegram
from crofter.operator.views.jobs import hold
from crofter.sight.chart import Chart
from crofter.sight.eyes import Eyes
from crofter.store import digest
from crofter.store.areas import Areas
from crofter.store.base import Base
from crofter.store.builds import Builds
from crofter.store.chests import Chests
from crofter.store.controls import Controls
from crofter.store.diary import Diary
from crofter.store.dues import Dues
from crofter.store.escalations import Escalations
from crofter.store.journal import Journal
from crofter.store.ledger import Ledger
from crofter.store.memory import Memory
from crofter.store.notes import Notes
from crofter.store.people import People
from crofter.store.placements import Placements
from crofter.store.places import Places
from crofter.store.projects import Projects
from crofter.store.turns import Turns
from crofter.store.workings import Workings
from crofter.world.hosting import host_practice_world, until_failed

USER_AS_PLAYER = "Player"
SECONDS_TO_END_JOBS = 1.5
DOORS: dict[str, Door] = {"Telegram": serve_telegram}
MOUNTS: list[Mount] = [mount_page]


def assemble(home: Home, settings: Settings) -> Bot:
    """Connects the parts to each other. Nothing runs yet."""
    clock, rules, prompts = (
        Clock(settings.practice_speed),
        load_rules(home.rules_file),
        Prompts(home, settings.chat_language),
    )
    secrets = Secrets([*settings.secrets, *find_secrets(home.env_file)])
    state = home.state / settings.server_key

    journal = Journal(state / "journal", clock, secrets)
    diary = Diary(state / "diary", prompts, journal, clock)
    escalations = Escalations(state / "escalations.jsonl", journal, clock, secrets, rules.approval_hours)
    ledger, placements = Ledger(state / "ledger.jsonl", clock), Placements(state / "placed.jsonl", clock)
    areas = Areas(rules.areas, state / "areas.jsonl", journal, clock)

    outbox = Outbox(clock, secrets, settings.chat_rate_limit_per_min)
    body = Body(settings.mc_username, outbox, Hearing(rules.chat), secrets)
    jobs, places = Jobs(body, Controls(state / "controls.jsonl", journal)), Places(state / "places.jsonl", clock)
    chests = Chests(state / "chests.jsonl", clock)
    body.listeners.add(chests.follow)
    people = People(state / "people.jsonl", journal)
    journal.listeners.add(people.follow)
    memory = Memory(Notes(state / "notes.jsonl"), people, places, chests, journal, clock, secrets)
    base = Base(state / "base.jsonl", clock)
    projects = Projects(state / "projects.jsonl", journal, clock, secrets)
    builds, blueprints = Builds(state, clock), Blueprints(Schematics(home.root / "schematics"))
    workings, dues = Workings(state / "workings.jsonl", clock), Dues(state / "dues.jsonl", clock)
    means = Means(
        body,
        jobs,
        escalations,
        ledger,
        placements,
        areas,
        places,
        chests,
        memory,
        rules,
        settings,
        clock,
        base,
        projects,
        builds,
        blueprints,
        workings,
        dues,
    )
    gate = Gate(Registry(), means, journal)
    library = Library(home, Runs(home.skill_state / "runs.jsonl", settings.server_key), journal, secrets, clock)
    gate.registry.skills = SkillActions(library, gate.registry, clock)

    briefing = Briefing(gate, library, prompts)
    budget = Budget(home.state / "budget.json", settings, clock)
    model = Model(settings, journal, secrets, prompts, budget, clock) if Model.is_set_up(settings) else None
    thinking = Thinking(model, briefing, gate, prompts) if model else None
    learner = Learner(thinking, library, gate, Lessons(state / "lessons.jsonl", clock, secrets), prompts)
    gate.registry.add(learner.action())
    gate.registry.add(Steer.over(gate.registry))
    gate.before_moving.append(climb_down)
    blueprints.designer = designer(thinking.model, prompts) if thinking else None
    chart = Chart(state, body, places, areas, base, clock)
    diary.draw_map = chart.png
    eyes = Eyes(state / "pictures", body, clock, settings.looks_per_hour, settings.look_cooldown_seconds)
    briefing.facts["look"] = eyes.allowance
    gate.registry.add(look_action(eyes, model, prompts))
    mind = Mind(gate, thinking, briefing, library, prompts, journal, budget, Turns(state / "turns", clock, secrets))

    def record(event: Event) -> None:
        if is_worth_recording(event):
            journal.note(event.kind, **event.data)

    for listener in (record, Witness(ledger, placements, clock).follow, Denials(areas, clock).follow, mind.listen):
        body.listeners.add(listener)
    keep_body_out(body, areas)
    body.listeners.add(Reflexes(gate, journal).follow)
    journal.listeners.add(diary.follow)
    commentary = Commentary(clock, secrets)
    journal.listeners.add(lambda event: commentary.follow(event, body.name))
    presence = Presence(home, body, settings, journal, clock)
    diary.open_matters += [memory.open_matters, escalations.open_matters]
    bedtime = Bedtime(gate, presence, prompts)
    body.listeners.add(bedtime.follow)
    narrator = Narrator(state / "narration.json", settings.narration, body.name, model, prompts, journal, clock)
    journal.listeners.add(narrator.follow)
    desk = Desk(library, gate.registry, settings)
    upkeep = Upkeep(desk, learner.revise, clock, settings.skills_poll_seconds)
    course = Course(state / "idle.json", clock)
    director = Director(model, body.name, course, prompts, journal) if model else None
    life = IdleLife(gate, library, course, director, learner.study, journal)
    for listeners in (body.listeners, mind.engaged):
        listeners.add(life.follow)
    journal.listeners.add(life.follow_journal)
    diary.open_matters.append(projects.open_matters)
    briefing.facts["projects"] = lambda: "; ".join(projects.open_matters())
    habits = [life.run, upkeep.run, learner.keep_telling, diary.run, bedtime.run, narrator.run, chart.keep_up]
    tidier = Tidier(gate)
    journal.listeners.add(tidier.follow)
    habits += [Recovery(gate, journal).run, tidier.run]
    habits.append(lambda: digest.keep_fresh([ledger.digest, chests.digest, placements.digest], clock))
    return Bot(
        home,
        secrets,
        prompts,
        journal,
        diary,
        presence,
        gate,
        library,
        desk,
        mind,
        habits,
        chart,
        eyes,
        life,
        learner,
        commentary,
    )


async def run(
    home: Home, settings: Settings, warnings: list[str], *, headless: bool, bridge: Connection | None = None
) -> None:
    """`settings` are those of `.env`, before any profile. `bridge` is a child that was started ahead of time."""
    bot = assemble(home, current_settings(home, settings))
    moves = Moves(lambda profile: assemble(home, settings_for(profile, settings, load_rules(home.rules_file))))
    operator = Operator(bot, running=True, moves=moves)
    with _only_instance(home):
        bot.presence.claim()
        leave_word(home)
        bot.presence.away = (whereabouts := Whereabouts.recall(home)).away
        if whereabouts.profile != DEFAULT_PROFILE and (settings.mc_host or whereabouts.profile != PRACTICE):
            warnings = [*warnings, _last_joined(whereabouts.profile, bot.gate.means.settings.profile)]
        signalled = asyncio.create_task(until_signalled())
        async with serve_api(operator, MOUNTS), open_doors(operator, DOORS):
            moved = await _live(operator, moves, signalled, warnings, bridge, headless=headless)
            while moved:
                operator.move_to(moved)
                moved = await _live(operator, moves, signalled, [], None, headless=headless)


async def _live(
    operator: Operator,
    moves: Moves,
    signalled: asyncio.Task[None],
    warnings: list[str],
    bridge: Connection | None,
    *,
    headless: bool,
) -> Bot | None:
    """Runs the operator's bot on its server. Returns the bot that takes over, or None at the end."""
    bot, console, tasks = operator.bot, Console(highlight=False), Tasks()
    settings = bot.gate.means.settings
    async with AsyncExitStack() as stack:
        stack.callback(bot.presence.release)
        feed = Feed(bot, console)
        feed.start()
        close_unfinished(bot.journal)
        _greet(bot, feed, warnings)

        world, address = None, settings.address
        if not address:
            save_dir = bot.home.state / PRACTICE / "world"
            hosting = host_practice_world(save_dir, settings.mc_port, settings.practice_speed)
            if not (world := await first_of(hosting, asyncio.shield(signalled))):
                return None
            stack.push_async_callback(world.stop)
            address = Address("127.0.0.1", world.port)
            feed.tell(f"The practice world is at {address}; you can join it with Minecraft 1.21.4.")

        lifelines: list[Awaitable[Bot | None]] = [asyncio.shield(signalled), moves.next(), bot.mind.run()]
        if world:
            lifelines.append(until_failed(world))
        if headless:
            tasks.start(exit_when_stuck())
        else:
            player = await world.add_player(USER_AS_PLAYER) if world else None
            lifelines.append(_at_terminal(operator, console, player.say if player else None))
        for habit in bot.habits:
            tasks.start(habit())
        stack.push_async_callback(bot.eyes.renderer.stop)
        # Jobs are stopped before the body leaves, so that each ends with a known outcome.
        stack.push_async_callback(tasks.cancel_all)
        stack.push_async_callback(_end_jobs, bot)
        return await first_of(*lifelines, asyncio.shield(tasks.start(bot.presence.stay(address, bridge))))


async def _end_jobs(bot: Bot) -> None:
    """A body that does not answer must not hold up a stop. Its job then ends with the connection."""
    with contextlib.suppress(TimeoutError):
        async with Clock.wall_timeout(SECONDS_TO_END_JOBS):
            await bot.gate.means.jobs.cancel_all("shutting down")


async def import_bot(home: Home, folder: Path) -> Json:
    from crofter.operator.importing import arrival

    haul = arrival.read_folder(folder, home)
    with _only_instance(home):
        names = arrival.bring_settings(haul, home)
        settings, _ = load_settings(home.env_file)
        bot = assemble(home, settings)
        for secret in find_secrets(folder / ".env", {}):
            bot.secrets.add(secret)
        rest = await arrival.bring_rest(haul, home, settings.server_key, bot.library, bot.secrets)
    return {"from": haul.bot, "settings": names, **rest, "skipped": bot.secrets.hide_within(haul.skipped)}


async def _at_terminal(operator: Operator, console: Console, speak: Callable[[str], Awaitable[None]] | None) -> None:
    from crofter.operator.terminal import Terminal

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
    lock = FileLock(home.state / "running.lock", timeout=0)
    try:
        home.state.mkdir(exist_ok=True)
        lock.acquire()
    except Timeout:
        raise CrofterError(f"Crofter is already running in {home.root}; stop that one, or use another home.") from None
    try:
        yield
    finally:
        lock.release()


def _greet(bot: Bot, feed: Feed, warnings: list[str]) -> None:
    for warning in warnings:
        feed.tell(warning, "warn")
    if not bot.mind.thinking:
        feed.tell(
            "No model is set, so it knows only summons and !commands. "
            "To add one, set OPENAI_API_KEY (or OPENAI_BASE_URL) and MODEL in .env."
        )
    if held := hold(bot.gate.means.jobs.controls.to_json()):
        feed.tell(held, "warn")
    if pending := len(bot.gate.means.escalations.pending()):
        feed.tell(f"{views.pending_count(pending)}; `escalations` lists them.", "warn")
