"""Keeps the model from announcing work that the server has not confirmed."""

import re
from collections.abc import Iterable

from crofter.core.prompts import Prompts
from crofter.core.terms import terms
from crofter.mind.language import common_words, words_of


def without_claims(text: str, verified: Iterable[str], prompts: Prompts) -> str:
    """Drops each sentence that says a thing is done, unless one of the `verified` details holds all its words."""
    evidence = [set(terms(detail)) for detail in verified]
    plain = text.strip()
    sentences = re.split(r"(?<=[.!?…])\s+|\n+", plain)
    kept = [each for each in sentences if not any(_is_unproven(each, evidence, one) for one in prompts.languages)]
    return plain if kept == sentences else " ".join(kept)


def _is_unproven(sentence: str, evidence: list[set[str]], language: Prompts) -> bool:
    plain = " ".join(sentence.lower().replace("’", "'").replace("ё", "е").split())
    phrases = language.native

    def listed(key: str) -> str:
        return "|".join(re.escape(str(each)) for each in phrases.get(f"claims.{key}", ())) or "(?!)"

    # At the start of a clause, or after the subject: "Sam built it" and "I have not built it" claim nothing.
    claim = rf"(?:^\W*|[,;:—-] |\b(?:{listed('subjects')}) )(?:(?:{listed('fillers')}) )*(?:{listed('verbs')})\b"
    whole = rf"(?:^\W*|[,;:—-] )(?:{listed('whole')})(?:\W*$|[,:] )"
    if plain.endswith("?") or not re.search(f"{claim}|{whole}", plain):
        return False
    idle = common_words(language) | set(words_of(f"{listed('subjects')} {listed('fillers')}"))
    said = set(terms(" ".join(word for word in re.findall(r"\w+", plain) if word not in idle)))
    return not (said and any(said <= detail for detail in evidence))
