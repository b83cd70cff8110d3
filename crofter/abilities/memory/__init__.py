"""Notes that last for months."""

from crofter.abilities.chests.records import Chests
from crofter.abilities.memory.actions import Recall, Remember, Settle
from crofter.abilities.memory.records import Memory
from crofter.core.secrets import Secrets
from crofter.kernel.ability import Ability
from crofter.kernel.services import Services
from crofter.store.notes import Notes
from crofter.store.people import People


def _open(services: Services) -> Memory:
    folder, journal = services.folders.server, services.journal
    notes, people = Notes(folder / "notes.jsonl"), People(folder / "people.jsonl", journal)
    journal.listeners.add(people.follow)
    chests, secrets = services.get(Chests), services.get(Secrets)
    return Memory(notes, people, services.places, chests, journal, services.clock, secrets, services.privacy.sites)


ABILITY = Ability(
    uses=("chests",),
    actions=(Remember, Recall, Settle),
    parts=(_open,),
    open_matters=lambda services: services.get(Memory).open_matters(),
)
