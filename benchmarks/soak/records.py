"""Whether everything that should have been kept or passed on was, once the faults are over."""

import asyncio

from benchmarks.soak.claims import Claims
from benchmarks.soak.setting import Setting
from crofter.core.boxes import cell_of
from tests.support.home import NAME


async def missing_from_the_doors(setting: Setting, claims: Claims) -> list[str]:
    """While the bot runs. Letters and pull requests may still be on their way."""
    home, lost = setting.home, []
    letters = "\n".join(each.text for each in setting.telegram.sent)
    for record in claims.records:
        if record["kind"] == "escalated" and f"Escalation {record['id']}" not in letters:
            lost.append(f"escalation {record['id']} never reached Telegram")
    branches = set[str]()
    for page in range(1, 100):
        if not (pulls := await asyncio.to_thread(setting.forge.call, "GET", f"pulls?state=all&page={page}")):
            break
        branches |= {pull["title"] for pull in pulls}
    shipped = {path.name for path in (home.root / "skills").iterdir()}
    for skill in await home.verb("skills"):
        if skill["name"] not in shipped and not any(skill["name"] in title for title in branches):
            lost.append(f"the skill {skill['name']} has no pull request")
    return lost


def missing_from_the_files(setting: Setting, claims: Claims) -> list[str]:
    """Once the bot has stopped."""
    home, told = setting.home, setting.acknowledged
    notes = {record.get("text") for record in home.records("notes.jsonl")}
    places = {record.get("name") for record in home.records("places.jsonl")}
    escalations = {record["id"] for record in home.records("escalations.jsonl")}
    ledger = {cell_of(record["position"]) for record in home.records("ledger.jsonl")}
    edits = [each for each in setting.server.account.changes if each.by == NAME and each.before != each.after]
    # What falls or breaks off with a block, such as the fern on it, goes in the same tick.
    recorded = {each.tick for each in edits if each.position in ledger}
    return [
        *(f"the note {text!r}" for text in told.notes if text not in notes),
        *(f"the place {name}" for name in told.places if name not in places),
        *(
            f"escalation {record['id']}"
            for record in claims.records
            if record["kind"] == "escalated" and record["id"] not in escalations
        ),
        *(f"the outcome of {call}" for call in claims.unanswered),
        *(f"the edit {each}" for each in edits if each.tick not in recorded),
    ]
