"""Parameters for a test, each case under a name of its own."""

import pytest


def cases(arguments, table):
    """`pytest.mark.parametrize`, with the keys of `table` as the ids."""
    return pytest.mark.parametrize(arguments, list(table.values()), ids=list(table))
