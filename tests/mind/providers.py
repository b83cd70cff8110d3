"""Loopback stand-ins for model providers. Each refuses what the real one does, in the words that users report.

The code is model-written. Replies are checked against the types of OpenAI's own SDK before they are sent.
"""

import asyncio
import json
from dataclasses import dataclass, field

from aiohttp import web
from openai.types import Model
from openai.types.chat import ChatCompletion
from openai.types.responses import Response, ResponseCreateParams

from tests.support.http_server import serve

# Tokens spent before the first word, when the line asks for hard thought.
HARD = "think hard"
THOUGHTS = {"none": 0, "minimal": 100, "low": 3000, "medium": 20_000, "high": 40_000}


@dataclass
class Answer:
    text: str = ""
    calls: dict = field(default_factory=dict)
    refusal: str | None = None


class Refused(Exception):
    def __init__(self, status, message, /, **fields):
        self.status, self.error = status, {"message": message, **fields}


def texts(body):
    contents = (each.get("content") or "" for each in body.get("messages") or body["input"])
    return [each if isinstance(each, str) else "".join(part.get("text", "") for part in each) for each in contents]


def has_picture(body):
    return "data:image/png" in json.dumps(body)


class Provider:
    """Takes every chat completion. `answer` is an `Answer`, or a function of the last message that returns one."""

    models = ()
    fingerprint = None

    def __init__(self, answer=None):
        self.answer = answer or Answer("Hi.")
        self.requests = []
        """The end of each path, with the body."""
        self.hangs_on = None
        self.fault = None
        """A `Refused` for every request."""

    def check(self, body):
        """Raises `Refused`."""

    def wrap(self, error):
        return {"error": error}

    def prompt_tokens(self, body):
        return len("".join(texts(body)) + json.dumps(body.get("tools", ""))) // 4 + 1

    def completion(self, body):
        self.check(body)
        answer, thoughts, cut = self.think(body, body.get("reasoning_effort"), body.get("max_tokens", 10**6))
        calls = [
            {"id": f"call_{name}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for name, arguments in answer.calls.items()
        ]
        message = {"role": "assistant", "content": answer.text or None, "refusal": answer.refusal}
        message |= {"tool_calls": calls} if calls else {}
        finish, sent = "length" if cut else "tool_calls" if calls else "stop", self.prompt_tokens(body)
        reply = {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1798761600,
            "model": body["model"],
            "system_fingerprint": self.fingerprint,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": self.usage(sent, thoughts, 0 if cut else 10),
        }
        ChatCompletion.model_validate(reply)
        return reply

    def usage(self, sent, thoughts, words):
        return {"prompt_tokens": sent, "completion_tokens": thoughts + words, "total_tokens": sent + thoughts + words}

    def think(self, body, effort, cap):
        """The answer, the tokens of reasoning, and whether those used up the cap."""
        line = texts(body)[-1]
        thoughts = THOUGHTS[effort or "medium"] if HARD in line else 0
        if thoughts >= cap:
            return Answer(), cap, True
        return self.answer(line) if callable(self.answer) else self.answer, thoughts, False

    def routes(self):
        return {"chat/completions": self.completion}

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/v1/models", self._list)
        app.router.add_post("/v1/{path:.*}", self._post)
        self._runner, address = await serve(app)
        self.url = f"{address}/v1"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _list(self, _):
        listed = [
            Model(id=name, object="model", created=number, owned_by="system", shutdown_date=shutdown).model_dump()
            for number, (name, shutdown) in enumerate(dict(self.models).items())
        ]
        return web.json_response({"object": "list", "data": listed})

    async def _post(self, request):
        path, body = request.match_info["path"], await request.json()
        self.requests.append((path, body))
        if path not in self.routes():
            raise web.HTTPNotFound
        if self.hangs_on and self.hangs_on in texts(body)[-1]:
            await asyncio.Event().wait()
        try:
            if self.fault:
                raise self.fault
            return web.json_response(self.routes()[path](body))
        except Refused as refused:
            return web.json_response(self.wrap(refused.error), status=refused.status)


def invalid(message, param=None, code=None, status=400):
    return Refused(status, message, type="invalid_request_error", param=param, code=code)


class OpenAI(Provider):
    models = (
        ("gpt-4.1-mini", "2099-03-01"),
        ("gpt-5-nano", "2026-12-11"),
        ("gpt-6-luna", None),
        ("gpt-6-astra", None),
        ("text-embedding-3-small", None),
    )
    efforts = (
        ("gpt-4.1-mini", ()),
        ("gpt-6-luna", ("none", "low", "medium", "high", "xhigh", "max")),
        ("gpt-6-astra", ("low", "medium", "high", "xhigh", "max")),
    )

    def __init__(self, answer=None):
        super().__init__(answer)
        self.stored = []

    def routes(self):
        return {**super().routes(), "responses": self.response}

    def check(self, body):
        name, effort = body["model"], body.get("reasoning_effort")
        reasons = self.check_effort(name, effort, "reasoning_effort")
        if reasons and "max_tokens" in body:
            message = "Unsupported parameter: 'max_tokens' is not supported with this model. "
            raise invalid(f"{message}Use 'max_completion_tokens' instead.", "max_tokens", "unsupported_parameter")
        if reasons and body.get("tools") and effort != "none":
            message = f"Function tools with reasoning_effort are not supported for {name} in /v1/chat/completions. "
            advice = "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
            raise invalid(message + advice, "reasoning_effort")

    def check_effort(self, name, effort, param):
        if (levels := dict(self.efforts).get(name)) is None:
            message = f"The model `{name}` does not exist or you do not have access to it."
            raise invalid(message, code="model_not_found", status=404)
        if effort and not levels:
            message = f"Unsupported parameter: '{param}' is not supported with this model."
            raise invalid(message, param, "unsupported_parameter")
        if effort and effort not in levels:
            message = f"Unsupported value: '{effort}' is not supported with the '{name}' model. "
            raise invalid(f"{message}Supported values are: {', '.join(map(repr, levels))}.", param, "unsupported_value")
        return bool(levels)

    def response(self, body):
        known = {key for variant in ResponseCreateParams.__args__ for key in variant.__annotations__}
        for unknown in body.keys() - known:
            raise invalid(f"Unknown parameter: '{unknown}'.", unknown, "unknown_parameter")
        if any("name" not in tool for tool in body.get("tools", ())):
            raise invalid("Missing required parameter: 'tools[0].name'.", "tools[0].name")
        if '"type": "image_url"' in json.dumps(body["input"]):
            raise invalid("Invalid value: 'image_url'.", "input[0].content[1].type", "invalid_value")
        effort = body.get("reasoning", {}).get("effort")
        self.check_effort(body["model"], effort, "reasoning.effort")
        self.stored += [body] * body.get("store", True)
        answer, thoughts, cut = self.think(body, effort, body["max_output_tokens"])
        output = [{"type": "reasoning", "id": "rs_1", "summary": []}] * (effort != "none")
        said = {"type": "output_text", "text": answer.text, "annotations": []}
        if answer.text or answer.refusal:
            content = [{"type": "refusal", "refusal": answer.refusal} if answer.refusal else said]
            output += [
                {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}
            ]
        for name, arguments in answer.calls.items():
            call = {"id": "fc_1", "call_id": f"call_{name}", "name": name, "arguments": json.dumps(arguments)}
            output += [{"type": "function_call", "status": "completed", **call}]
        sent, received = self.prompt_tokens(body), thoughts + (0 if cut else 10)
        reply = {
            "id": "resp_1",
            "object": "response",
            "created_at": 1798761600,
            "model": body["model"],
            "status": "incomplete" if cut else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
            "error": None,
            "output": output,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": body.get("tools", []),
            "usage": {
                "input_tokens": sent,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": received,
                "output_tokens_details": {"reasoning_tokens": thoughts},
                "total_tokens": sent + received,
            },
        }
        Response.model_validate(reply)
        return reply


class Gateway(OpenAI):
    """Passes chat completions on to OpenAI, and serves nothing else."""

    def routes(self):
        return Provider.routes(self)


class Ollama(Provider):
    """`gemma3` neither thinks, calls tools nor sees. Newer versions cut a prompt that overflows to half."""

    models = (("gemma3", None), ("qwen3:8b", None))
    fingerprint = "fp_ollama"
    context, halves = 4096, True

    def check(self, body):
        if (name := body["model"]) not in dict(self.models):
            raise Refused(404, f'model "{name}" not found, try pulling it first', type="api_error")
        if name == "gemma3" and body.get("reasoning_effort", "none") != "none":
            raise Refused(400, f'"{name}" does not support thinking', type="api_error")
        if name == "gemma3" and body.get("tools"):
            raise Refused(400, f"registry.ollama.ai/library/{name}:latest does not support tools", type="api_error")

    def prompt_tokens(self, body):
        whole = super().prompt_tokens(body)
        return whole if whole < self.context else self.context // 2 + 2 if self.halves else self.context


class Gemini(Provider):
    def check(self, body):
        if "store" in body:
            message = 'Invalid JSON payload received. Unknown name "store": Cannot find field.'
            raise Refused(400, message, code=400, status="INVALID_ARGUMENT")
        if body.get("reasoning_effort") == "none":
            raise Refused(400, "Budget 0 is invalid. This model only works in thinking mode.", code=400)

    def wrap(self, error):
        return [{"error": error}]

    def usage(self, sent, thoughts, words):
        return {**super().usage(sent, thoughts, words), "completion_tokens": words}


class DeepSeek(Provider):
    def check(self, body):
        earlier = (each for each in body["messages"] if each["role"] == "assistant")
        if body.get("tools") and not all(each.get("reasoning_content") for each in earlier):
            raise invalid("The `reasoning_content` in the thinking mode must be passed back to the API.")


class Anthropic(Provider):
    def check(self, body):
        if any(each.keys() - {"role", "content"} for each in body["messages"]):
            raise invalid("messages.1: Extra inputs are not permitted")
        if not (asked := body.get("response_format", {}).get("json_schema")):
            return
        if asked.get("strict") is not True:
            raise invalid("response_format.json_schema.strict: Field required")
        schema = json.dumps(asked["schema"])
        if schema.count('"type": "object"') != schema.count('"additionalProperties": false') or '"max' in schema:
            raise invalid("response_format.json_schema.schema: 'additionalProperties' must be explicitly set to false")


class OpenRouter(Provider):
    def check(self, body):
        if has_picture(body):
            raise Refused(404, "No endpoints found that support image input", code=404)


class LlamaCpp(Provider):
    def check(self, body):
        if has_picture(body):
            message = "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"
            raise Refused(500, message, code=500, type="server_error")
