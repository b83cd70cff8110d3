"""SKILL.md loads as other agents write it, and what the bot writes loads in them."""

from hypothesis import given, settings
from hypothesis import strategies as st
from skills_ref import read_properties, validate

from crofter.core.documents import decode
from crofter.learning.files.skill import Skill, guide_text, quoted_request
from crofter.learning.shipped_skills import shipped_skills
from tests.support.cases import cases

BODY = "# Sand\n\nDig.\n\n---\n\nNever dig down."


@cases(
    "front, description",
    {
        "extra keys": ("name: sand\ndescription: Digs.\nversion: 1.0.0\nauthor: Sam\ntags: [a, b]", "Digs."),
        "nested description": (
            "name: sand\ndescription: Digs.\nmetadata:\n  hermes:\n    tags: [a, b]\n    description: No.",
            "Digs.",
        ),
        "JSON metadata": (
            'name: sand\ndescription: Digs.\nmetadata: {"openclaw": {"requires": {"bins": ["x"]}}}',
            "Digs.",
        ),
        "colon in the text": (
            "name: sand\ndescription: Digs. Use when: asked\nmetadata:\n  name: other",
            "Digs. Use when: asked",
        ),
        "colon on a second line": (
            "name: sand\ndescription: Digs.\n  Use when: asked\n# A comment\nversion: 2",
            "Digs. Use when: asked",
        ),
        "folded": ("name: sand\ndescription: >-\n  Digs.\n  Use when: asked\nglobs: *.py", "Digs. Use when: asked"),
        "single quotes": ("name: sand\ndescription: 'It''s: sand'\nargument-hint: [count] [place]", "It's: sand"),
        "leading quote": ('name: sand\ndescription: "Sand" or `gravel`', '"Sand" or `gravel`'),
        "brackets and dashes": ("name: sand\ndescription: [beta] Digs --- fast", "[beta] Digs --- fast"),
        "emoji": ("name: sand\ndescription: For: 👩\u200d🌾", "For: 👩\u200d🌾"),
        "no name": ("description: Digs.\nallowed-tools:\n- Read\n- Bash(git:*)", "Digs."),
        "capitals and aliases": ("Name:\tSand\nDescription: Digs.\na: &one 1\nb: *one", "Digs."),
        "JSON": ('{"name": "sand", "description": "Digs."}', "Digs."),
    },
)
def test_the_front_matter_of_other_agents_loads(front, description):
    text = f"---\n{front}\n---\n\n{BODY}\n"
    for saved in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), f"\n{text}".encode()):
        skill = Skill.read("sand", {"SKILL.md": decode(saved, "SKILL.md")})
        assert (skill.problem, skill.description, skill.body) == (None, description, BODY)


def as_others_read(folder, skill):
    (folder := folder / skill.name).mkdir(exist_ok=True)
    (folder / "SKILL.md").write_text(skill.files["SKILL.md"], "utf-8")
    assert validate(folder) == []
    return " ".join(read_properties(folder).description.split())


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.sampled_from(["sand", "007", "no", "1e3"]), st.text(":-[]{}#'\"\n\t !&*?x1é\u2028\0") | st.text())
def test_what_the_bot_writes_passes_agentskills(tmp_path_factory, name, words):
    skill = Skill.read(name, {"SKILL.md": guide_text(name, words, quoted_request("Alex", words))})
    assert skill.problem is None
    assert as_others_read(tmp_path_factory.getbasetemp(), skill) == skill.description


def test_the_shipped_skills_pass_agentskills(tmp_path):
    skills = shipped_skills()
    assert [as_others_read(tmp_path, skill) for skill in skills] == [skill.description for skill in skills] != []
