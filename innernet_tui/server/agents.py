"""MCP at /api/mcp, behind the same key check, rooms and size limit as REST."""

from collections.abc import Awaitable, Callable
from functools import partial

from starlette.types import Message, Receive, Scope, Send

from innernet_tui.server.exchange import Exchange, public
from innernet_tui.server.lanes import WorkerLanes


class Agents:
    def __init__(self, lanes: WorkerLanes) -> None:
        self._lanes = lanes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        try:
            await exchange.identify(self._lanes)
            backend = await self._lanes.off_loop(partial(exchange.admit, trigger="mcp"))
            unread: list[Message] = [{"type": "http.request", "body": await exchange.body()}]
            answer = await self._lanes.off_loop(lambda _: _load())
        except Exception as error:
            return await exchange.refuse(error)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_and_log(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.start":
                exchange.log(message["status"])

        return await answer(backend, public, scope, receive_again, send_and_log)


def _load() -> Callable[..., Awaitable[None]]:
    """The SDK takes about as long to import as all the rest, so the first agent waits for it, and nobody else."""
    from innernet_tui.agent.http import mcp_app

    return mcp_app
