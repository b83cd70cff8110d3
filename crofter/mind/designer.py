"""Turns a description of a building into the building language, with one call of the model."""

import json
import re

from crofter.abilities.building.design import Designer
from crofter.core.prompts import Prompts
from crofter.core.values import Ended, Origin, Status
from crofter.mind.model.client import Model, ModelUnavailable

_FENCED = re.compile(r"```[\w-]*\n(.*?)```", re.DOTALL)
_LONGEST = 8000


def designer(model: Model, prompts: Prompts) -> Designer:
    async def design(description: str, item: str | None, origin: Origin) -> str:
        request = json.dumps({"description": description, "main_material": item}, ensure_ascii=False)
        messages = [("system", prompts.text("design.md")), ("user", request)]
        try:
            reply = await model.reply("design", messages, who=origin.label if origin.in_game else None)
        except ModelUnavailable:
            raise Ended(Status.FAILED, "model_unavailable", "I cannot design anything just now") from None
        if reply.is_lost:
            raise Ended(Status.FAILED, "model_unavailable", "my model gave no design for that")
        return (fenced[1] if (fenced := _FENCED.search(reply.text)) else reply.text).strip()[:_LONGEST]

    return Designer(design)
