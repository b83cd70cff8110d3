"""Every text that the model reads and every stock phrase. A file in the home's `prompts/` replaces the shipped one."""

from functools import cached_property
from string import Template
from typing import Any

from crofter.core.documents import load_yaml, read_text
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.shipped import shipped

_PHRASES = "phrases/en.yaml"


class Prompts:
    def __init__(self, home: Home) -> None:
        self._own = home.root / "prompts"

    def text(self, file: str, /, **values: object) -> str:
        template = read_text(self._own / file) or read_text(shipped(f"prompts/{file}"))
        return Template(template).safe_substitute(values).strip()

    @cached_property
    def phrases(self) -> dict[str, Any]:
        """The shipped phrases with the home's on top, so that a release can add one."""
        own = load_yaml(read_text(self._own / _PHRASES), _PHRASES) or {}
        if not isinstance(own, dict):
            raise UsageError(f"prompts/{_PHRASES} should be a mapping of `name: phrase`.")
        return {**load_yaml(read_text(shipped(f"prompts/{_PHRASES}")), _PHRASES), **own}

    def phrase(self, key: str, /, **values: object) -> str:
        return Template(str(self.phrases[key])).safe_substitute(values)
