"""The operator's commands, the same on the command line and after `/` in the terminal.

Every file here is loaded at each start of the program, so heavy parts are imported inside the commands.
"""

from crofter.core.modules import import_all
from crofter.operator.commands.surface import Surface, commands, on_surface, read_arguments

__all__ = ["Surface", "commands", "on_surface", "read_arguments"]

import_all(__name__)
