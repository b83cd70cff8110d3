"""Every text that the model reads and every stock phrase. A file in the home's `prompts/` replaces the shipped one."""

from functools import cached_property
from string import Template
from typing import Any

from crofter.core.documents import read_text
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.own_prompts import read_phrases
from crofter.core.plain_yaml import load_yaml
from crofter.core.shipped import shipped

ENGLISH = "en"


class Prompts:
    def __init__(self, home: Home, language: str = ENGLISH) -> None:
        self.language = language
        self._home = home
        self._own = home.root / "prompts"
        self._siblings = {language: self}

    def text(self, file: str, /, **values: object) -> str:
        template = read_text(self._own / file) or read_text(shipped(f"prompts/{file}"))
        return Template(template).safe_substitute(values).strip()

    @cached_property
    def languages(self) -> list["Prompts"]:
        """One for each file of phrases, with this one's first."""
        codes = {path.stem for folder in (self._own, shipped("prompts")) for path in folder.glob("phrases/*.yaml")}
        if self.language not in codes:
            known = ", ".join(sorted(codes))
            raise UsageError(f"CHAT_LANGUAGE: write prompts/phrases/{self.language}.yaml, or choose one of {known}.")
        return [self, *map(self.in_language, sorted(codes - {self.language}))]

    def in_language(self, language: str) -> "Prompts":
        if language not in self._siblings:
            sibling = self._siblings[language] = Prompts(self._home, language)
            sibling._siblings = self._siblings
        return self._siblings[language]

    @cached_property
    def native(self) -> dict[str, Any]:
        """The shipped phrases of this language with the home's on top, so that a release can add one."""
        file = f"phrases/{self.language}.yaml"
        own = read_phrases(self._own / file)
        return {**(load_yaml(read_text(shipped(f"prompts/{file}")), file) or {}), **own}

    @cached_property
    def phrases(self) -> dict[str, Any]:
        """English stands in for what the language lacks."""
        return {**self.in_language(ENGLISH).native, **self.native}

    def phrase(self, key: str, /, **values: object) -> str:
        return Template(str(self.phrases[key])).safe_substitute(values)
