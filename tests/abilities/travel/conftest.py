import pytest

from tests.abilities.travel.trips import Trips


@pytest.fixture
def home(home):
    """These tests are of walking alone, and their corridors would otherwise be pits to dig out of."""
    home.write("rules.yaml", "areas:\n  - {name: everywhere, from: [-9999, -9999], to: [9999, 9999]}\n")
    return home


@pytest.fixture
def trips(world, bot):
    return Trips(world, bot)
