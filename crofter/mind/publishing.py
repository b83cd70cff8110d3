"""The one place where an audience widens: the operator may make things for everyone from a private talk.

A model that has read their private words must not be able to publish them that way, so they dictate it or approve it.
"""

import re

from crofter.abilities import all_actions
from crofter.core.audience import EVERYONE
from crofter.core.prompts import Prompts
from crofter.core.terms import split_words
from crofter.core.values import Call, Effect, Origin, Rank
from crofter.kernel.action import Action


def would_publish(call: Call, action: Action, origin: Origin, prompts: Prompts) -> bool:
    """Whether the call could show players text that the operator did not dictate for them."""
    if origin.rank is not Rank.OPERATOR or origin.audience == EVERYONE:
        return False
    if argument := action.published_argument:
        return origin.shown_to == EVERYONE and _plain(call.args.get(argument)) not in _plain(origin.words)
    if later := action.later_calls():
        verbs = (each.verb for each in all_actions() if each.published_argument or Effect.CHAT in each.effects)
        return bool(re.search(rf"\b({'|'.join(verbs)})\b", " ".join(map(str, later)), re.IGNORECASE))
    if Effect.CHAT not in action.own_effects():
        return False
    openings = (language.native.get("relay.opening") for language in prompts.languages)
    dictated = any(re.match(opening, origin.words.strip(), re.IGNORECASE) for opening in openings if opening)
    texts = [value for value in call.args.values() if not isinstance(value, int | float)]
    return not all(dictated and _plain(text) in _plain(origin.words) for text in texts)


def _plain(text: object) -> str:
    return " ".join(split_words(str(text))) or str(text)
