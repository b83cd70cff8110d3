"""The words of a text that are worth searching for, each cut to its stem."""

import re
from functools import lru_cache

_ENGLISH = """a about an and any are as at be but by can could did do does for from had has have he her him his how i
if in is it its me my no not of on or our please s she so some t that the their them there they this to us was we were
what when where which who why will with would you your"""
_RUSSIAN = "а бы в вы где да для за и из или как кто ли мне мой моя мы на не но о он она они по с так то ты у что это я"
_COMMON = frozenset(f"{_ENGLISH} {_RUSSIAN}".split())


def terms(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower().replace("ё", "е"))
    return [*dict.fromkeys(_stem(word) for word in words if word not in _COMMON)]


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    import snowballstemmer

    return str(snowballstemmer.stemmer("russian" if re.search("[а-я]", word) else "english").stemWord(word))
