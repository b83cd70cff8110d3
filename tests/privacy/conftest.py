from tests.review.conftest import gitea  # noqa: F401
