"""Verbs for talking to the mind."""

from crofter.core.values import Json
from crofter.operator.errand import Errand, verb


@verb(live=True)
async def ask(errand: Errand, /, text: str) -> Json:
    said: list[str] = []
    returned, actor = False, errand.actor

    def speak(line: str) -> None:
        said.append(line)
        # A late line, such as the end of a trip, still reaches the terminal and the log.
        errand.bot.journal.note("answered", text=line, late=returned, surface=actor.surface, reply_to=actor.reply_to)

    errand.bot.journal.note("asked", text=text)
    request, under_way = errand.bot.mind.hear(errand.actor.origin(text), speak)
    await under_way.wait()
    returned = True
    return {"reply": " ".join(said), "jobs": [job.to_json() for job in request.jobs]}
