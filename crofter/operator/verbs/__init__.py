"""The operator's verbs, one file for each topic: how results are printed, then the verbs with their commands.

Every command imports all of these files, and must start quickly. So pydantic and the bot's own modules are imported
inside the functions that need them, and long work is in `procedures/`.
"""

from crofter.core.modules import import_all
from crofter.operator.command import COMMANDS, commands
from crofter.operator.verb import VERBS

__all__ = ["COMMANDS", "VERBS", "commands"]

import_all(__name__)
