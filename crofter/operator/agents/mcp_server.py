"""MCP on standard input and output, with the official SDK."""

import asyncio
from collections.abc import Callable
from importlib import metadata
from typing import Any

from mcp import MCPError, stdio_server, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from crofter.core.errors import CrofterError
from crofter.core.values import Json

Context = ServerRequestContext[Any]

_YES_OR_NO: Json = {
    "type": "object",
    "properties": {"confirm": {"type": "boolean", "title": "Yes, do it", "default": False}},
    "required": ["confirm"],
}
_CANNOT_ASK = (
    "This needs a person's yes, and this MCP client cannot ask for one. They can decide it with `crofter escalations` "
    "or `crofter skills`, on Telegram, or on the page."
)


class McpServer:
    def __init__(self, perform: Callable[[str, Json], Any], *, client_confirms: bool) -> None:
        """With `client_confirms`, the owner vouches that the client asks them before each call."""
        self._perform = perform
        self._client_confirms = client_confirms

    async def serve(self, instructions: str) -> None:
        server: Server[Any] = Server(
            "crofter",
            version=metadata.version("crofter"),
            instructions=instructions,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    async def _list_tools(self, _context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        try:
            listed = await asyncio.to_thread(self._perform, "tools", {})
        except CrofterError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        tools = [
            types.Tool(
                name=tool["name"],
                description=tool["description"],
                input_schema=tool["schema"],
                annotations=types.ToolAnnotations(read_only_hint=tool["read_only"]),
            )
            for tool in listed
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        async def use(confirmed: str | None) -> Any:
            params = {"name": call.name, "args": call.arguments, "confirmed": confirmed}
            return await asyncio.to_thread(self._perform, "use_tool", params)

        try:
            result = await use(None)
            if "question" in result and not self._client_confirms:
                answer = await _ask(context, call, result["question"], result["seal"])
                if isinstance(answer, types.InputRequiredResult):
                    return answer
                if answer.action != "accept" or (answer.content or {}).get("confirm") is not True:
                    raise CrofterError("The operator did not confirm it, so nothing was done.")
            if "question" in result and "question" in (result := await use(result["seal"])):
                raise CrofterError("It changed while the operator was being asked, so nothing was done.")
        except CrofterError as error:
            result = {"content": [{"type": "text", "text": str(error)}], "is_error": True}
        return types.CallToolResult.model_validate({"content": result["content"], "isError": result["is_error"]})


async def _ask(
    context: Context, call: types.CallToolRequestParams, question: str, fingerprint: str
) -> types.ElicitResult | types.InputRequiredResult:
    """The client puts the question to its user, past its model."""
    if not (capabilities := context.session.client_capabilities) or capabilities.elicitation is None:
        raise CrofterError(_CANNOT_ASK)
    if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        try:
            return await context.session.elicit_form(question, _YES_OR_NO, context.request_id)
        except MCPError:
            raise CrofterError(_CANNOT_ASK) from None
    # In the newer protocol the client calls again, with the answer.
    if isinstance(answer := (call.input_responses or {}).get(fingerprint), types.ElicitResult):
        return answer
    form = types.ElicitRequestFormParams(message=question, requested_schema=_YES_OR_NO)
    return types.InputRequiredResult(input_requests={fingerprint: types.ElicitRequest(params=form)})
