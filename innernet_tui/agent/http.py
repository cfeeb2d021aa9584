"""MCP over streamable HTTP. Nothing is kept between requests, so any server of a team can answer the next one."""

import json
from typing import Any
from urllib.parse import quote, unquote

from mcp.server.streamable_http import MCP_SESSION_ID_HEADER
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Message, Receive, Scope, Send

from innernet_tui.agent.server import Explain, Run, server_for
from innernet_tui.backend.memory import Backend
from innernet_tui.model.limits import REQUEST_BYTES

_LONGEST_GREETING = 1 << 16


async def mcp_app(
    backend: Backend, explain: Explain, run: Run[Any], scope: Scope, receive: Receive, send: Send
) -> None:
    """Answer one request, as the user whom `backend` has admitted.

    A client of the protocol before 2026 gives its name only in `initialize`. It gets that name back as its session
    id, which it then sends with every request. The id is only a label, and grants nothing.
    """
    session = Headers(scope=scope).get(MCP_SESSION_ID_HEADER, "")
    greeting = bytearray()

    async def receive_and_keep() -> Message:
        message = await receive()
        if not session:
            greeting.extend(message.get("body", b"")[: _LONGEST_GREETING - len(greeting)])
        return message

    async def send_with_name(message: Message) -> None:
        if message["type"] == "http.response.start" and (name := _client_name(greeting)):
            MutableHeaders(scope=message)[MCP_SESSION_ID_HEADER] = quote(name[:100], safe="", errors="replace")
        await send(message)

    server = server_for(lambda: backend, client=unquote(session), explain=explain, run=run)
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=REQUEST_BYTES
    )
    async with manager.run():
        await manager.handle_request(scope, receive_and_keep, send_with_name)


def _client_name(request: bytearray) -> str:
    if b'"initialize"' not in request:
        return ""
    try:
        return str(json.loads(request)["params"]["clientInfo"]["name"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
