"""Which language a line is in, by the letters and common words that each file of phrases names."""

import re

from crofter.core.prompts import Prompts


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+", text.lower().replace("ё", "е"))


def common_words(prompts: Prompts) -> set[str]:
    return set(words_of(str(prompts.native.get("language.words", ""))))


def language_of(line: str, prompts: Prompts) -> Prompts | None:
    """None when nothing in the line tells, as with numbers, names and `!commands`."""
    words = words_of(line[:400])

    def signs(language: Prompts) -> int:
        letters = set(str(language.native.get("language.letters", "")))
        common = set() if line.startswith("!") else common_words(language)
        return sum(word in common or not letters.isdisjoint(word) for word in words)

    likeliest = max(prompts.languages, key=signs)
    return likeliest if signs(likeliest) else None
