"""A skill's versions and their runs, for the owner to read."""

import asyncio
from collections import defaultdict
from dataclasses import asdict
from itertools import groupby

from crofter.core.values import Json
from crofter.learning.catalog import timestamp_of
from crofter.learning.choice import Change, Entry
from crofter.learning.evidence.runs import RECENT_RUNS, Run
from crofter.learning.library import Library

EARLIER_FAILURES = 20


async def history(library: Library, name: str, *, every_run: bool = False) -> Json:
    """The newest version first. One that was deleted has a history too."""
    exists = name in library
    line = (library.versions(name).line if exists else ()) or library.reader.past(name)
    if not (exists or line):
        library.versions(name)
    version_set, branch = library.version_set(name) if exists else None, ""
    if version_set and version_set.draft and (branch := library.versions(name).branch):
        branch = await asyncio.to_thread(library.reader.written_in, name, branch)
    commits = [commit for commit in (branch, *(change.commit for change in line)) if commit]
    told = await asyncio.to_thread(library.reader.describe_commits, commits)
    runs = defaultdict(list)
    for run in await asyncio.to_thread(library.runs.containing, "skill", name):
        runs[run.digest].append(run)

    rows = _from_git(library, name, line, told)
    if version_set and version_set.draft:
        author, _, subject = told.get(branch, ("", "", ""))
        draft = version_set.draft
        row = _row(draft.skill.revision, draft.skill.digest, draft.status)
        rows.insert(0, {**row, "written_by": _writer(author, subject), "written": draft.since, "subject": subject})
    # Their runs are all that is left of the drafts that were replaced, and of what a reset took away.
    for digest in sorted(runs.keys() - {row["digest"] for row in rows}, key=lambda each: runs[each][-1].ts)[::-1]:
        was_merged = any(library.marks.find(mark, name, digest) for mark in ("merged", "active"))
        rows.append(_row(digest, digest, "undone" if was_merged else "replaced"))
    serving = version_set.serving if version_set and version_set.serving.usable else None
    for row in rows:
        own = runs.pop(row["digest"], [])
        row["serving"] = _is(serving, row)
        serving = None if row["serving"] else serving
        row["evidence"] = _evidence(own)
        row["runs"] = [{**asdict(run), "where": run.where} for run in (own if every_run else _worth_showing(own))]
        row["runs_left_out"] = len(own) - len(row["runs"])
    return {"name": name, "versions": rows}


def _from_git(
    library: Library, name: str, line: tuple[Change, ...], told: dict[str, tuple[str, str, str]]
) -> list[Json]:
    """Each version once, where it last came to the main branch."""
    merged, rows = set(library.merged(name, line)), dict[str, Json]()
    written = {change.revision: change for change in reversed(line)}
    for revision, group in groupby(line, key=lambda change: change.revision):
        first, last = written[revision], [*group][-1]
        if not last.tree or last not in merged:
            continue
        (author, _, subject), (_, committer, _) = (told.get(each.commit, ("", "", "")) for each in (first, last))
        # A forge commits in its own name, and the one who pressed its button is the merge's author.
        merger = told[last.commit][0] if last.commit and last != first and not last.is_draft else committer
        rows.pop(revision, None)
        rows[revision] = {
            **_row(revision, first.digest, _status(library, name, last)),
            "written_by": _writer(author, subject),
            "written": timestamp_of(first.time),
            "merged_by": (library.marks.find("approved", name, revision) or {"by": merger})["by"],
            "merged": timestamp_of(last.time),
            "subject": subject,
        }
    return list(rows.values())[::-1]


def _writer(author: str, subject: str) -> str:
    """The bot also commits what the operator or their agent hands in."""
    return "the operator" if subject.startswith("Submit the skill") or ", by way of " in subject else author


def _status(library: Library, name: str, change: Change) -> str:
    reviewed = library.reviewed(name) if name in library else None
    if reviewed and reviewed.skill.revision == change.revision:
        return reviewed.status
    kept = [each.digest for each in library.not_undone(name)] if reviewed else []
    if change.digest not in kept or library.marks.find("undone", name, change.digest):
        return "undone"
    if library.marks.find("retired", name, change.digest):
        return "retired"
    return "demoted" if library.marks.find("demoted", name, change.digest) else "superseded"


def _row(revision: str, digest: str, status: str) -> Json:
    unknown = dict.fromkeys(("written_by", "written", "merged_by", "merged", "subject"), "")
    return {"version": revision, "digest": digest, "status": status, **unknown}


def _is(entry: Entry | None, row: Json) -> bool:
    return bool(entry and entry.skill.revision == row["version"] and entry.reviewed == bool(row["merged"]))


def _evidence(runs: list[Run]) -> str:
    parts = []
    for kind, chosen in {
        "live runs": [run for run in runs if not run.rehearsal],
        "rehearsals": [run for run in runs if run.rehearsal],
    }.items():
        if chosen:
            parts.append(f"{sum(run.status == 'verified' for run in chosen)} of {len(chosen)} {kind} verified")
    return "; ".join(parts) or "no runs"


def _worth_showing(runs: list[Run]) -> list[Run]:
    """The last ones, and before them the last that failed."""
    failed = [run for run in runs[:-RECENT_RUNS] if run.status != "verified"]
    return failed[-EARLIER_FAILURES:] + runs[-RECENT_RUNS:]
