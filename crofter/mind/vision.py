"""The `look` action: a picture through the bot's eyes, which a vision model puts into words."""

import json

from pydantic import Field

from crofter.abilities.looking.actions import untrusted
from crofter.abilities.looking.view import Aim
from crofter.body.operations import ViewQuery
from crofter.core.prompts import Prompts
from crofter.core.values import Outcome, Status
from crofter.kernel.action import Action, Context
from crofter.kernel.services import Services
from crofter.mind.model.client import Model, ModelUnavailable
from crofter.sight.camera import Camera

LONGEST_DESCRIPTION = 700


class Look(Action, Aim):
    """Take a picture and describe it, as {caption, untrusted_description}. For "look what I built", name the player.
    Pictures are rationed; `view` is free."""

    verb = "look"
    intents = Action.touches_nothing
    answers_with = ("seen", "dict[str, Any]")
    in_skills = False
    # The renderer and the model have limits of their own, in wall time.
    deadline = None

    question: str = Field("", max_length=200)

    @classmethod
    def blocker(cls, services: Services) -> Outcome | None:
        return services.get(Camera).blocker()

    async def run(self, context: Context) -> Outcome:
        origin, camera, model = context.job.origin, context.services.get(Camera), context.services.find(Model)
        aim = await self.for_bridge(context.body)
        if not aim and origin.in_game and (await context.body.observe()).players.get(origin.who):
            aim = {"player": origin.who}
        camera.spend()
        picture = await camera.look(aim)
        evidence = {"picture": str(picture.path), "seen": {"caption": picture.caption}}
        if not model:
            return Outcome(Status.VERIFIED, "looked", "took a picture, and have no model to describe it", evidence)
        blocks = (await context.body.ask(ViewQuery(aim=aim)))["blocks"]
        question = context.services.get(Prompts).text(
            "look.md",
            caption=picture.caption,
            blocks=", ".join(block["name"] for block in blocks) or "none",
            words=json.dumps(self.question or origin.words, ensure_ascii=False),
        )
        payer = origin.label if origin.in_game else None
        try:
            reply = await model.reply("look", [("user", question)], who=payer, images=[picture.png])
            if reply.is_lost:
                raise ModelUnavailable(f"The model gave no description ({reply.refusal or 'its reply had no words'}).")
        except ModelUnavailable as error:
            detail = "my model could not look at the picture; `view` works without it"
            return Outcome(Status.FAILED, "no_vision", detail, {**evidence, "problem": str(error)})
        # What a model says of a picture proves nothing, so it stays out of the detail, which the diary takes for fact.
        seen = {"caption": picture.caption, "untrusted_description": untrusted(reply.text, LONGEST_DESCRIPTION)}
        return Outcome(Status.VERIFIED, "looked", "took a picture", {**evidence, "seen": seen})
