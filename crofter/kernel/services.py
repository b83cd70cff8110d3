"""What every action and routine may work with."""

import asyncio
from dataclasses import dataclass, field

from crofter.abilities.blocks.leftovers import Leftovers
from crofter.abilities.building.blueprints import Blueprints
from crofter.abilities.projects.records import Projects
from crofter.body.body import Body
from crofter.body.presence import Presence
from crofter.core.clock import Clock
from crofter.core.prompts import Prompts
from crofter.core.rules import Rules
from crofter.core.settings import Settings
from crofter.kernel.jobs import Jobs
from crofter.kernel.privacy import LocationPrivacy
from crofter.store.areas import Areas
from crofter.store.base import Base
from crofter.store.builds import Builds
from crofter.store.chests import Chests
from crofter.store.escalations import Escalations
from crofter.store.journal import Journal
from crofter.store.ledger import Ledger
from crofter.store.memory import Memory
from crofter.store.outcomes import Outcomes
from crofter.store.owed import Owed
from crofter.store.placements import Placements
from crofter.store.places import Places


@dataclass(frozen=True)
class Services:
    """What actions work with."""

    body: Body
    jobs: Jobs
    escalations: Escalations
    ledger: Ledger
    placements: Placements
    areas: Areas
    places: Places
    chests: Chests
    memory: Memory
    rules: Rules
    settings: Settings
    clock: Clock
    base: Base
    projects: Projects
    builds: Builds
    blueprints: Blueprints
    leftovers: Leftovers
    owed: Owed
    outcomes: Outcomes
    privacy: LocationPrivacy
    journal: Journal
    prompts: Prompts
    presence: Presence
    wakeup: asyncio.Event = field(default_factory=asyncio.Event)
    """Set it, and the life loop looks at what is due."""
