"""Finds work that people keep asking for call by call, which would be better as one skill."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import groupby

from crofter.core.audience import Audience
from crofter.core.values import Json

LONGEST_PAUSE = timedelta(minutes=2)
OFTEN = 3
MOST_KINDS = 6
_WORK = ("dig", "place", "obtain", "craft", "smelt", "deposit", "till", "sow", "harvest", "use", "hunt", "give")


def repeated_work(journal_records: Iterable[Json]) -> list[str]:
    """Each as a request for a skill, the most frequent first. It holds no word that a player typed freely."""
    times = defaultdict[tuple[str, ...], int](int)
    for sequence in _sequences(journal_records):
        kinds = tuple(kind for kind, _ in groupby(map(_kind, sequence)))
        if len(sequence) > 1 and len(kinds) <= MOST_KINDS:
            times[kinds] += 1
    often = sorted((kinds for kinds in times if times[kinds] >= OFTEN), key=lambda kinds: -times[kinds])
    return [f"do in one go what I am often asked step by step: {', then '.join(kinds)}" for kinds in often]


def _sequences(records: Iterable[Json]) -> list[list[Json]]:
    sequences: list[list[Json]] = []
    for record in records:
        is_done = record.get("kind") == "outcome" and record["root"] and record["status"] == "verified"
        is_private = Audience(record.get("audience")).player or record.get("at_private_spot")
        if not is_done or record["action"] not in _WORK or is_private:
            continue
        last = sequences[-1][-1] if sequences else None
        if last and last["who"] == record["who"] and _time(record) - _time(last) <= LONGEST_PAUSE:
            sequences[-1].append(record)
        else:
            sequences.append([record])
    return sequences


def _kind(record: Json) -> str:
    args = record["args"]
    return (
        f"{record['action']} {args.get('item') or args.get('animal') or record['evidence'].get('before', '')}".strip()
    )


def _time(record: Json) -> datetime:
    return datetime.fromisoformat(record["ts"])
