"""Lists of calls that outlast turns and restarts."""

from crofter.abilities.projects.actions import ListProjects, ProjectAction
from crofter.abilities.projects.records import Projects
from crofter.core.secrets import Secrets
from crofter.kernel.ability import Ability
from crofter.kernel.services import Services


def _open(services: Services) -> Projects:
    return Projects(services.folders.world / "projects.jsonl", services.journal, services.clock, services.get(Secrets))


ABILITY = Ability(
    actions=(ProjectAction, ListProjects),
    parts=(_open,),
    open_matters=lambda services: services.get(Projects).open_matters(),
)
