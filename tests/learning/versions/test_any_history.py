"""Whatever the owner does in git or by a command, each caller gets the version that a plain model says."""

import contextlib
import random
from collections import Counter
from dataclasses import dataclass, field, replace

import pytest

from crofter.core.errors import CrofterError
from crofter.core.values import Ended
from tests.learning.skill_home import IDLE, OPERATOR, PLAYER, SkillHome, sand

CALLERS = {
    "trial": (OPERATOR, False),
    "players": (PLAYER, False),
    "model": (replace(OPERATOR, named="", words="dig me some sand"), False),
    "skills": (OPERATOR, True),
    "idle": (IDLE, False),
}


def version(number):
    return sand(radius=100 + number)


@dataclass
class Model:
    """Versions are numbers. `main` ends with the one on the main branch, after those that it superseded."""

    main: list = field(default_factory=list)
    ever: list = field(default_factory=list)
    """All that the main branch's history holds."""
    draft: int | None = None
    is_spent: bool = False
    """Whether the draft was merged once."""
    held_at: int | None = None
    """A rollback that git does not show."""
    rejected: set = field(default_factory=set)
    retired: set = field(default_factory=set)
    undone: set = field(default_factory=set)
    promoted: set = field(default_factory=set)
    demoted: set = field(default_factory=set)
    successes: Counter = field(default_factory=Counter)
    streak: Counter = field(default_factory=Counter)

    @property
    def reviewed(self):
        return self.held_at or (self.main[-1] if self.main else None)

    @property
    def is_turned_down(self):
        return self.is_spent or self.draft in self.rejected

    def commit(self, number):
        kept = self.main[: self.main.index(number)] if number in self.main else self.main
        self.move([*kept, number] if number else [], [*self.ever, number])

    def move(self, main, ever):
        if main[-1:] != self.main[-1:]:
            self.held_at = None
        self.undone |= set(self.main) - set(main)
        self.main, self.ever = main, ever
        if not self.held_at:
            self.undone.discard(self.reviewed)

    def ran(self, number, is_success):
        self.successes[number] += is_success
        self.streak[number] = max(self.streak[number], 0) + 1 if is_success else min(self.streak[number], 0) - 1
        if self.streak[number] == -3:
            self.demoted.add(number)
            self.promoted.discard(number)
        if self.streak[number] == 3:
            self.demoted.discard(number)

    def is_active(self, number):
        return self.successes[number] >= 3 and number not in self.demoted | self.retired

    def last_active(self):
        for number in reversed(self.main[: self.main.index(self.reviewed)]):
            if number in self.retired:
                return None
            if number in self.promoted - self.undone and self.is_active(number):
                return number
        return None

    def gets(self, caller):
        reviewed, draft = self.reviewed, None if self.is_turned_down else self.draft
        if caller == "trial":
            return draft or (reviewed if reviewed not in self.retired else None)
        if not reviewed:
            return draft if caller == "players" and draft not in self.demoted | self.undone else None
        if reviewed in self.retired:
            return None
        if self.is_active(reviewed) or (caller == "idle" and reviewed not in self.demoted):
            return reviewed
        return self.last_active() or (reviewed if reviewed not in self.demoted else None)


class Owner:
    """Each step acts on a real home, and on the model."""

    def __init__(self, home, seed):
        self.home, self.git, self.skills, self.model = home, home.git, SkillHome(home), Model()
        self.dice, self.newest, self.is_away = random.Random(seed), 0, False
        self.branch = None
        """The version on skill/sand."""
        self.before = []
        """For each move of the main branch: the commit, and the model's `main`, `ever` and draft before it."""

    def some_version(self, *but):
        earlier = [number for number in range(1, self.newest + 1) if number not in but]
        if earlier and self.dice.random() < 0.3:
            return self.dice.choice(earlier)
        self.newest += 1
        return self.newest

    def go_home(self):
        self.git("switch", "main")
        self.is_away = False

    @contextlib.contextmanager
    def moving_main(self, number):
        model, commit = self.model, self.git("rev-parse", "main")
        yield
        self.before.append((commit, model.main, model.ever))
        model.commit(number)
        if number and number == model.draft:
            model.draft = None

    async def commit(self):
        self.go_home()
        with self.moving_main(number := self.some_version(*self.model.main[-1:], self.model.draft)):
            await self.skills.commit(version(number))

    async def delete(self):
        if self.model.main:
            self.go_home()
            with self.moving_main(None):
                self.git("rm", "-r", "skills/sand")
                self.git("commit", "-m", "Remove sand")

    async def draft(self):
        self.go_home()
        self.branch = self.some_version(*self.model.main[-1:], self.branch)
        await self.skills.library.propose(version(self.branch), "Draft the skill sand")
        self.model.draft, self.model.is_spent = self.branch, False

    async def merge(self):
        if not self.model.draft or self.model.is_turned_down:
            return
        self.go_home()
        is_ahead = not self.git("rev-list", "skill/sand..main")
        is_straight = is_ahead and not self.git("rev-list", "--merges", "main..skill/sand")
        styles = ["merge", "squash", *["fast-forward", "approve"] * is_ahead, *["rebase"] * is_straight]
        with self.moving_main(self.model.draft):
            match self.dice.choice(styles):
                case "approve":
                    await self.skills.verb("approve_skill", name="sand", digest=version(self.model.draft).revision)
                case "fast-forward":
                    self.git("merge", "--ff-only", "skill/sand")
                case "rebase":
                    self.git("cherry-pick", "--allow-empty", "--keep-redundant-commits", "main..skill/sand")
                case style:
                    if style == "merge":
                        self.git("merge", "--no-ff", "--no-commit", "-s", "ours", "skill/sand")
                    self.git("checkout", "skill/sand", "--", "skills/sand")
                    self.git("commit", "-m", f"Take sand by a {style}")

    async def revert(self):
        if not self.before:
            return
        self.go_home()
        commit, main, _ = self.before[-1]
        commits = self.git("rev-list", "--first-parent", f"{commit}..main").split()
        number = main[-1] if main else None
        if self.git("rev-parse", f"{commits[-1]}^") != commit or (number and number == self.model.draft):
            return
        with self.moving_main(number):
            self.git("revert", "--no-commit", "--mainline=1", *commits)
            self.git("commit", "--no-edit")

    async def reset(self):
        # A draft that was built on what a reset takes away would bring that back with its merge.
        if not self.before or (self.branch and [self.branch] != self.model.main[-1:]):
            return
        self.go_home()
        commit, main, ever = self.before.pop()
        self.git("reset", "--hard", commit)
        if self.branch and self.branch not in ever[-1:] and self.git("rev-list", "main..skill/sand"):
            self.model.draft, self.model.is_spent = self.branch, True
        self.model.move(main, ever)

    async def look_elsewhere(self):
        places = [("--detach", "main"), ("-C", "experiment", "main"), *[("--detach", "skill/sand")] * bool(self.branch)]
        self.git("switch", *self.dice.choice(places))
        self.is_away = True
        await self.skills.commit(version(self.dice.randint(10**3, 10**6)))

    async def reject(self):
        if self.model.draft and not self.model.is_turned_down:
            await self.skills.verb("reject_skill", name="sand")
            self.model.rejected.add(self.model.draft)

    async def retire(self):
        model = self.model
        if model.reviewed in model.retired and (not model.draft or model.is_turned_down):
            await self.skills.verb("approve_skill", name="sand")
            model.retired.discard(model.reviewed)
        elif model.reviewed and self.dice.random() < 0.5:
            await self.skills.verb("retire_skill", name="sand")
            model.retired.add(model.reviewed)
            model.rejected |= {model.draft} if model.draft and not model.is_spent else set()

    async def roll_back(self):
        model = self.model
        choices = sorted(set(filter(None, model.ever)) - {model.reviewed, model.draft})
        if not (model.reviewed and choices):
            return
        is_named = self.dice.random() < 0.6 or model.last_active() in (None, model.draft)
        target = self.dice.choice(choices) if is_named else model.last_active()
        arguments = {"name": "sand", "to": version(target).revision[:8] if is_named else None}
        if self.is_away and target not in model.main:
            with pytest.raises(CrofterError, match="Only a commit"):
                await self.skills.verb("rollback_skill", **arguments)
            return
        left = {model.reviewed, *(model.main[model.main.index(target) :] if target in model.main else ())}
        if self.is_away or target == model.main[-1]:
            await self.skills.verb("rollback_skill", **arguments)
            model.held_at = target if target != model.main[-1] else None
        else:
            with self.moving_main(target):
                await self.skills.verb("rollback_skill", **arguments)
        model.undone = (model.undone | left) - {target}
        model.retired.discard(target)

    async def run(self):
        if number := self.model.gets(self.dice.choice(["trial", "idle", "players"])):
            is_success = self.dice.random() < 0.8
            for _ in range(self.dice.choice((1, 3, 3))):
                await self.skills.ran(version(number), "verified" if is_success else "fault")
                self.model.ran(number, is_success)

    async def restart(self):
        if self.dice.random() < 0.5:
            (self.home.root / "state/_skills/commits.cache.json").unlink(missing_ok=True)
        self.skills = SkillHome(self.home)

    async def check(self, story):
        model, listed = self.model, await self.skills.verb("skills")
        if model.reviewed and model.is_active(model.reviewed):
            model.promoted.add(model.reviewed)
        numbers = {version(number).revision: number for number in range(1, self.newest + 1)} | {None: None}
        got, shown = dict.fromkeys(CALLERS), dict.fromkeys(CALLERS)
        for caller, (origin, nested) in CALLERS.items() if listed else ():
            shown[caller] = numbers[listed[0]["gets"][caller]]
            with contextlib.suppress(Ended):
                got[caller] = numbers[self.skills.library.runnable("sand", origin, nested=nested).skill.revision]
        assert got == shown == {caller: model.gets(caller) for caller in CALLERS}, f"{story}\n{model}"


STEPS = {
    "run": 7,
    "commit": 3,
    "draft": 4,
    "merge": 5,
    "revert": 2,
    "reset": 2,
    "roll_back": 3,
    "look_elsewhere": 2,
    "reject": 1,
    "retire": 1,
    "restart": 2,
    "delete": 0.5,
}


@pytest.mark.parametrize("seed", [1, 2, 3])
async def test_each_caller_gets_what_a_plain_model_says(home, seed):
    owner, story = Owner(home, seed), []
    for step in owner.dice.choices(list(STEPS), list(STEPS.values()), k=60):
        story.append(step)
        await getattr(owner, step)()
        await owner.check(story)
