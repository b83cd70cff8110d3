import pytest

from tests.scene import Scene


def pytest_configure(config):
    config.addinivalue_line("markers", "world(**options): the WorldOptions of the `world` fixture")


@pytest.fixture
async def world(request):
    """A practice world of this test's own; see tests/scene.py."""
    options = {}
    for marker in reversed(list(request.node.iter_markers("world"))):
        options.update(marker.kwargs)
    async with await Scene.open(**options) as scene:
        yield scene
