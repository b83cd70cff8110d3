import pytest

from tests.learning.review.gitea import Gitea


@pytest.fixture(scope="module")
def gitea():
    """Each test makes a repository of its own."""
    with Gitea() as gitea:
        yield gitea
