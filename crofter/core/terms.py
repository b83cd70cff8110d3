"""The tokeniser of every search: of notes, places, skills and actions."""

import re
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

STEMMER_VERSION: str = Stemmer.version()

_ENGLISH = """a about an and any are as at be but by can could did do does for from had has have he her him his how i
if in is it its me my no not of on or our please s she so some t that the their them there they this to us was we were
what when where which who why will with would you your"""
_RUSSIAN = "а бы в вы где да для за и из или как кто ли мне мой моя мы на не но о он она они по с так то ты у что это я"
_STOP_WORDS = frozenset(f"{_ENGLISH} {_RUSSIAN}".split())


def split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def keywords(text: str) -> list[str]:
    """The words that are worth searching for, each once."""
    return [*dict.fromkeys(word for word in split_words(text) if word not in _STOP_WORDS)]


def stems(words: Iterable[str]) -> list[str]:
    return [_stem(word) for word in words]


def terms(text: str) -> list[str]:
    """The stems of its keywords, each once."""
    return [*dict.fromkeys(stems(keywords(text)))]


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads, and a new one is cheap.
    stemmer = Stemmer.Stemmer("russian" if re.search("[а-яё]", word) else "english")
    return str(stemmer.stemWord(word.replace("ё", "е")))
