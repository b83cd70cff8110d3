"""Has the model read reviewers' comments, and say what each asks for."""

import json
from dataclasses import asdict

from pydantic import BaseModel, ValidationError

from crofter.core.prompts import Prompts
from crofter.core.values import Ended, Json, Status
from crofter.kernel.registry import Registry
from crofter.learning.evidence.runs import Run
from crofter.learning.files.skill import Skill
from crofter.learning.review.conversation import MOST_RUNS, ReviewerRequest, Thread
from crofter.learning.review.forge import OWN_MARK, Comment
from crofter.learning.running import api
from crofter.mind.model.client import Message, Model, ModelUnavailable

PURPOSE = "review"
ATTEMPTS = 2
EARLIER_COMMENTS, LONGEST_COMMENT, LONGEST_FILE = 12, 2000, 12_000
_OF_A_RUN = ("ts", "arguments", "status", "reason", "detail", "own_fault", "seconds", "changed", "materials", "steps")


class _Answer(BaseModel):
    answer: str | None
    change: str | None = None
    runs: list[dict[str, bool | int | float | str]] | None = None


class CommentReader:
    def __init__(self, model: Model, registry: Registry, prompts: Prompts) -> None:
        self._model = model
        self._registry = registry
        self._prompts = prompts

    async def read(self, thread: Thread) -> ReviewerRequest:
        api_and_rails = self._prompts.text("draft-api.md", api=api.stub(self._registry))
        system = self._prompts.text("review.md", api=api_and_rails, most_runs=MOST_RUNS)
        messages: list[Message] = [
            ("system", system),
            ("user", json.dumps(_shown(thread), ensure_ascii=False, indent=1)),
        ]
        for _ in range(ATTEMPTS):
            try:
                text = (await self._model.reply(PURPOSE, messages)).text
            except ModelUnavailable:
                raise Ended(Status.FAILED, "model_unavailable", "I can't think just now") from None
            try:
                given = _Answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
            except ValidationError as error:
                problem = "{msg} at {loc}".format(**error.errors()[0])
                again = self._prompts.text("review-repair.md", problem=problem)
                messages += [("assistant", text or "…"), ("user", again)]
                continue
            return ReviewerRequest((given.answer or "").strip(), (given.change or "").strip(), list(given.runs or ()))
        raise Ended(Status.FAILED, "unreadable", "my model gave no answer that I could read")


def _shown(thread: Thread) -> Json:
    case, entry = thread.case, thread.case.entry
    return {
        "skill": entry.skill.usage,
        "files": _files(entry.skill),
        "files_of_the_version_that_it_replaces": _files(thread.replaces) if thread.replaces else None,
        "failures_that_it_mends": [_run(each) for each in case.fixes],
        "evidence": entry.evidence,
        "needs_to_be_active": entry.needs,
        "runs": [_run(each) for each in case.runs],
        "earlier_comments": [_comment(each, thread) for each in thread.earlier[-EARLIER_COMMENTS:]],
        "new_comments": [_comment(each, thread) for each in thread.new],
    }


def _files(skill: Skill) -> Json:
    return {file: text[:LONGEST_FILE] for file, text in sorted(skill.files.items())}


def _run(run: Run) -> Json:
    fields = asdict(run)
    return {"where": run.where, **{key: fields[key] for key in _OF_A_RUN if fields[key]}}


def _comment(comment: Comment, thread: Thread) -> Json:
    by = "you" if comment.text.startswith(OWN_MARK) else comment.author
    about = {"review": comment.verdict, "edited": comment.id in thread.edited}
    text = comment.words.removeprefix(OWN_MARK).strip()[:LONGEST_COMMENT]
    return {"by": by, **{key: value for key, value in about.items() if value}, "text": text}
