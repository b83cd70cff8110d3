"""Verbs for talking to the mind."""

from crofter.core.values import Json
from crofter.operator.verb import VerbCall, verb


@verb(live=True)
async def ask(verb_call: VerbCall, /, text: str) -> Json:
    said: list[str] = []
    returned, actor = False, verb_call.actor

    def speak(line: str) -> None:
        said.append(line)
        # A late line, such as the end of a trip, still reaches the terminal and the log.
        verb_call.bot.journal.note("answered", text=line, late=returned, surface=actor.surface, reply_to=actor.reply_to)

    verb_call.bot.journal.note("asked", text=text)
    request, under_way = verb_call.bot.mind.hear(verb_call.actor.origin(text), speak)
    await under_way.wait()
    returned = True
    return {"reply": " ".join(said), "jobs": [job.to_json() for job in request.jobs]}
