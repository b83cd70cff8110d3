"""The mind's parts with no bot around them."""

from datetime import datetime, timedelta

from crofter.core.clock import Clock, RealTime
from crofter.core.home import Home
from crofter.core.prompts import Prompts
from crofter.core.secrets import Secrets
from crofter.core.settings import load_settings
from crofter.core.shipped import shipped
from crofter.mind.model.budget import Budget
from crofter.mind.model.client import Model
from crofter.store.journal import Journal

PROMPTS = Prompts(Home(shipped("")))


class SteppedClock(Clock):
    """Moves only when a test moves it."""

    seconds = 0
    wrong_by = 0
    """How far the calendar has jumped."""
    boot = "first"

    def monotonic(self):
        return self.seconds

    def now(self):
        return datetime(2030, 5, 1, 12).astimezone() + timedelta(seconds=self.seconds + self.wrong_by)

    def real(self):
        return RealTime(self.now(), self.boot, self.seconds)


def model_at(folder, endpoint, clock=None, **settings):
    """A model, and its journal. Making another in the same folder is a restart."""
    named = {"OPENAI_BASE_URL": endpoint.url, "MODEL": "main", **{name: str(value) for name, value in settings.items()}}
    read, clock = load_settings(folder / ".env", named)[0], clock or SteppedClock()
    secrets = Secrets(read.secrets)
    journal = Journal(folder / "journal", clock, secrets)
    return Model(read, journal, secrets, PROMPTS, Budget(folder / "budget.json", read, clock), clock), journal


def noted(journal, kind):
    return [record for record in journal.recent() if record["kind"] == kind]
