import pytest

from tests.travel.trips import Trips


@pytest.fixture
def trips(world, bot):
    return Trips(world, bot)
