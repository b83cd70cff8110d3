"""Turns a model's answer into a skill's files: a new skill's, or the next version's."""

import re

from pydantic import Field

from crofter.core.documents import Strict, parse_yaml
from crofter.core.text import escape_markdown
from crofter.learning.files.guide import LONGEST_NOTES, Guide
from crofter.learning.files.skill import CODE, CONTRACT, GUIDE, Skill, guide_text
from crofter.mind.drafting.request import ProposedSkill, fenced

LONGEST_SENTENCE = 600


class Edit(Strict):
    old: str = ""
    new: str = Field("", max_length=8000)


class Rewording(Strict):
    """What the model says beside the code of a new version."""

    summary: str | None = None
    not_done: str | None = None
    description: str | None = Field(None, max_length=1024)
    notes: str | None = None
    edits: list[Edit] | None = None


def first_version(proposal: ProposedSkill, answer: str, request: str) -> Skill:
    """`request` is the section that quotes it."""
    notes = escape_markdown(_prose(answer))[:LONGEST_NOTES] or escape_markdown(proposal.description)
    files = {
        GUIDE: guide_text(proposal.name, proposal.description, f"# {proposal.name}\n\n{notes}\n\n{request}"),
        CONTRACT: proposal.contract.to_yaml(),
        CODE: (fenced(answer, "python|py") or answer).strip() + "\n",
    }
    return Skill.read(proposal.name, files)


def read_rewording(answer: str) -> Rewording:
    """Raises `UsageError`. An answer in the form of a first draft has only notes."""
    block = fenced(answer, "yaml|yml|json", or_plain=False)
    said = parse_yaml(Rewording, block, "The YAML block") if block else Rewording(notes=_prose(answer))
    sentences = {
        key: " ".join((getattr(said, key) or "").split())[:LONGEST_SENTENCE] for key in ("summary", "not_done")
    }
    return said.model_copy(update=sentences)


def next_version(
    earlier: Skill, proposal: ProposedSkill | None, answer: str, said: Rewording, request: str | None
) -> Skill:
    """Raises `UsageError`. A file whose meaning stays is kept to the byte, and with it its comments and its runs.

    Guidance has no `proposal`. Without `request`, the section that quotes the first one stays.
    """
    files, guide = dict(earlier.files), Guide.of(earlier)
    if proposal:
        if not (earlier.program and earlier.program.contract.to_yaml() == proposal.contract.to_yaml()):
            files[CONTRACT] = proposal.contract.to_yaml()
        code = (fenced(answer, "python|py") or ("" if "```" in answer else answer)).strip()
        if code and code != files.get(CODE, "").strip():
            files[CODE] = code + "\n"
    description = said.description or (proposal or earlier).description
    if description != earlier.description:
        guide = guide.described(description)
    # The old notes are about the old code.
    if (said.notes or "").strip() or files.get(CODE) != earlier.files.get(CODE):
        guide = guide.noted((said.notes or "").strip() or description)
    for edit in said.edits or ():
        guide = guide.edited(edit.old, edit.new)
    if request:
        guide = guide.requested(request)
    if guide != Guide.of(earlier):
        files[GUIDE] = str(guide)
    return Skill.read(earlier.name, files)


def _prose(answer: str) -> str:
    """An answer with no fence is all code."""
    return re.sub(r"```.*?(```|$)", "", answer, flags=re.DOTALL) if "```" in answer else ""
