"""Finds skills by relevance: SQLite's full-text search, in memory, over names, descriptions and contracts."""

import re
import sqlite3
from collections.abc import Iterable, Iterator

from crofter.core.terms import keywords, split_words, stems
from crofter.learning.files.skill import CONTRACT, GUIDE, Skill

MOST_WORDS = 40
# Words that most requests and descriptions have, as in "Use when".
_FILLER = ("all", "hey", "into", "more", "near", "then", "up", "use")
_ALIKE = (
    ("wood", "log", "logs", "tree", "trees", "timber"),
    ("chop", "fell", "cut"),
    ("get", "gather", "collect", "fetch", "obtain"),
    ("dig", "mine", "quarry"),
    ("bring", "give", "deliver"),
    ("plant", "sow", "replant"),
    ("harvest", "reap"),
    ("cook", "smelt", "bake"),
    ("make", "craft"),
    ("store", "stash", "deposit"),
    ("stone", "cobblestone", "cobble"),
)
_SYNONYMS = {word: group for group in _ALIKE for word in group}


class Index:
    def __init__(self, skills: Iterable[Skill]) -> None:
        # It is built in a thread, and only read from then on.
        self._table = sqlite3.connect(":memory:", check_same_thread=False)
        self._table.execute("CREATE VIRTUAL TABLE skills USING fts5(name UNINDEXED, title, about, goal)")
        self._table.executemany("INSERT INTO skills VALUES (?, ?, ?, ?)", map(_row, skills))

    def matches(self, text: str) -> Iterator[str]:
        """Names, the best first. Any text will do: none of it is taken as query syntax."""
        said = [word for word in keywords(text) if word not in _FILLER and not word.isdigit()][:MOST_WORDS]
        if not said:
            return iter(())
        # A word that was said stands twice, and so outweighs its synonyms.
        terms = stems(each for word in said for each in (word, *_SYNONYMS.get(word, (word,))))
        query = "SELECT name FROM skills WHERE skills MATCH ? ORDER BY bm25(skills, 0, 4, 2, 1), name"
        return (name for (name,) in self._table.execute(query, [" OR ".join(f'"{term}"' for term in terms)]).fetchall())

    def close(self) -> None:
        self._table.close()


def _row(skill: Skill) -> list[str]:
    """From the raw text, since parsing a thousand skills takes seconds."""
    about = re.search(r"^description:(.*(?:\n[ \t].*)*)", skill.files.get(GUIDE, ""), re.MULTILINE)
    goal = re.sub(r"\w+:|\$\w+|#.*", " ", skill.files.get(CONTRACT, ""))
    return [skill.name, *(" ".join(stems(split_words(text))) for text in (skill.name, about[1] if about else "", goal))]
