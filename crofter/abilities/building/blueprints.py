"""Where shapes come from: the library, the designer, and the server's own list of blocks."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from crofter.blueprints.catalogue import Catalogue
from crofter.blueprints.library import Schematics
from crofter.body.body import Body
from crofter.core.values import Origin

Designer = Callable[[str, str | None, Origin], Awaitable[str]]
"""From a description and a material to statements of the building language."""


@dataclass
class Blueprints:
    schematics: Schematics
    designer: Designer | None = None
    _catalogues: dict[str, Catalogue] = field(default_factory=dict)

    async def catalogue(self, body: Body) -> Catalogue:
        version = await body.ask("version")
        if version not in self._catalogues:
            self._catalogues[version] = Catalogue(await body.ask("catalogue"))
        return self._catalogues[version]
