from tests.learning.review.conftest import gitea  # noqa: F401
