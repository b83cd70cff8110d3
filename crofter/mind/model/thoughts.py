"""Takes a model's reasoning, and its chat template's markup, out of text that a server passed on unparsed."""

import json
import re

_NAMES = "(?:\\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad|inner_monologue)"
_OPENS = (
    rf"<\s*{_NAMES}(?:\s[^<>]*)?(?<!/)>",
    r"\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING|think)\|>|<\|channel>|^Here are my reasoning steps:",
)
_CLOSES = (
    rf"<\s*/\s*{_NAMES}\s*>",
    r"\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING|/think)\|>|<channel\|>|\[BEGIN FINAL RESPONSE\]",
    # Harmony's last header, as it reads once a server has dropped the special tokens.
    "assistantfinal",
)
_MARK = re.compile(f"(?P<opens>{'|'.join(_OPENS)})|{'|'.join(_CLOSES)}", re.IGNORECASE)
_WRAPPER = re.compile(
    rf"</?(?:answer|final|final_answer|response)>|<{_NAMES}\s*/>|\[END FINAL RESPONSE\]|</s>|<end_of_turn>|<turn\|>"
    r"|<\|(?:(?:begin|end)_of_(?:solution|box)|(?:START|END)_RESPONSE|im_end|eot_id|endoftext|end|return)\|>",
    re.IGNORECASE,
)
# gpt-oss writes "Harmony": messages that each have a header, which names a channel and perhaps a tool.
_HARMONY = re.compile(
    r"(?P<header>(?: ?to=[\w.-]+ ?)?<\|channel\|>.*?)<\|message\|>(?P<body>.*?)"
    r"(?=<\|(?:end|return|call|start|channel)\|>|\Z)",
    re.DOTALL,
)


def without_thoughts(text: str) -> str:
    """What is left to be said. In doubt that is less: an empty reply can be asked for again."""
    if "<|channel|>" in text:
        text = "\n".join(_from_harmony(each["header"], each["body"]) for each in _HARMONY.finditer(text))
    elif re.match(r"analysis[A-Z]", text):
        text = f"<think>{text}"
    kept, depth, position = "", 0, 0
    for mark in _MARK.finditer(text):
        if mark["opens"]:
            kept += "" if depth else text[position : mark.start()]
            depth += 1
        elif depth:
            depth -= 1
        else:
            # A chat template may open the block itself, so all that came before was thought.
            kept = ""
        position = mark.end()
    return _WRAPPER.sub("", kept if depth else kept + text[position:]).strip()


def _from_harmony(header: str, body: str) -> str:
    if tool := re.search(r"to=functions\.([\w-]+)", header):
        return f'<tool_call>{{"name": {json.dumps(tool[1])}, "arguments": {body.strip() or "{}"}}}</tool_call>'
    return body if re.search(r"<\|channel\|>\s*final", header) else ""
