"""The kernel knows actions only by what they declare."""

import ast
import re
from pathlib import Path

import pytest

from crofter import kernel
from crofter.abilities import all_actions

KERNEL = Path(kernel.__file__).parent
VERBS = {action.verb for action in all_actions()}


def verbs_in(source):
    """A key of the bridge's answers, such as "position", is no verb."""
    nodes = list(ast.walk(ast.parse(source)))
    keys = {node.slice for node in nodes if isinstance(node, ast.Subscript)}
    keys |= {key for node in nodes if isinstance(node, ast.Dict) for key in node.keys}
    texts = (node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    named = ({*re.findall(r"`!?(\w+)", node.value), *([] if node in keys else [node.value])} for node in texts)
    return VERBS & set().union(*named)


@pytest.mark.parametrize("module", sorted(str(path.relative_to(KERNEL)) for path in KERNEL.rglob("*.py")))
def test_no_string_of_the_kernel_is_an_abilitys_verb(module):
    assert verbs_in((KERNEL / module).read_text(encoding="utf-8")) == set()


@pytest.mark.parametrize(
    ("source", "found"),
    [
        pytest.param('call.action == "goto"', {"goto"}, id="compared"),
        pytest.param('SPARED = ("stop", "say")', {"stop", "say"}, id="listed"),
        pytest.param('"""So that `obtain` can go on."""', {"obtain"}, id="documented"),
        pytest.param('seen["position"]', set(), id="a key"),
    ],
)
def test_the_search_finds_a_verb(source, found):
    assert verbs_in(source) == found
