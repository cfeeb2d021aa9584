"""The MCP server of one connection."""

from collections.abc import Callable, Mapping
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from innernet_tui import __version__
from innernet_tui.agent.error_replies import error_reply, explained
from innernet_tui.agent.size_limits import room_for
from innernet_tui.agent.tool_call import SeenVersions, ToolCall
from innernet_tui.agent.tools import TOOLS
from innernet_tui.backend.memory import Backend
from innernet_tui.errors import InnernetError, NotFound
from innernet_tui.json_values import to_json
from innernet_tui.text.tokens import compact_json

Explain = Callable[[Exception], InnernetError]

_INSTRUCTIONS = (
    "A project's memory: Markdown pages (dimensions) that people and agents keep. Start with innernet_context. The one "
    "rule: a page's body states the present, and the past goes under its last section, `## history`, as dated lines. "
    "Change a fact with innernet_supersede and other text with innernet_edit, keep a finding with innernet_capture, "
    "and read a page whole before you replace it. Keep undecided ideas on a branch. End with "
    "innernet_handoff_write."
)


def server_for(
    backend: Backend, *, project: str | None = None, client: str = "", explain: Explain = explained
) -> Server[Any]:
    """`project` is used when a call names no project, and `client` when the client does not give its name."""
    return _server(lambda: backend, project, client, explain)


def _server(open_backend: Callable[[], Backend], project: str | None, client: str, explain: Explain) -> Server[Any]:
    seen = SeenVersions()

    def answer(caller: str, name: str, given: Mapping[str, Any]) -> types.CallToolResult:
        try:
            if name not in TOOLS:
                raise NotFound.among("tool", name[:200], TOOLS, "List the tools to see their names.")
            slug, arguments = TOOLS[name].parse(given)
            result = to_json(TOOLS[name].run(ToolCall(open_backend(), caller, slug or project, seen), **arguments))
        except Exception as error:
            # An error is sent as text only. Some clients check any structured content against the tool's result
            # schema, which an error does not match.
            told = compact_json(error_reply(explain(error), room_for(caller)))
            return types.CallToolResult(content=[types.TextContent(text=told)], is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=compact_json(result))], structured_content=result)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        introduced = context.session.client_params
        caller = introduced.client_info.name if introduced else client
        return await anyio.to_thread.run_sync(answer, caller, params.name, params.arguments or {})

    return Server(
        "innernet",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda name: TOOLS[name].listing.input_schema if name in TOOLS else None,
    )


def serve_stdio(open_backend: Callable[[], Backend], project: str | None) -> None:
    """Serve until the client closes standard input.

    A missing key is each call's error, and does not end the server: Codex would not start a session without it.
    """

    async def serve() -> None:
        server = _server(open_backend, project, "", explained)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


async def _list_tools(*_: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[tool.listing for tool in TOOLS.values()])
