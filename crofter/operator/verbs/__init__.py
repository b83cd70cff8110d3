"""The operator's verbs, one file for each topic: how results are printed, then the verbs with their commands.

Every command imports all of these files, and must start quickly. So asyncio, pydantic and the bot's own modules are
imported inside the functions that need them, and long work is in `procedures/`.
"""

import importlib
import pkgutil

from crofter.operator.command import COMMANDS, commands
from crofter.operator.verb import VERBS

__all__ = ["COMMANDS", "VERBS", "commands"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
