import pytest

from tests.review.gitea import Gitea


@pytest.fixture
def gitea():
    with Gitea() as gitea:
        yield gitea
