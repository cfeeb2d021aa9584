"""The SDK's own client, on each way of reaching a memory."""

import json
import os
import sys
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from innernet_tui.agent.server import server_for


class Agent:
    """Calls tools by their name without `innernet_`."""

    def __init__(self, client):
        self.client = client

    async def send(self, tool, arguments):
        return await self.client.call_tool(tool if tool in ("search", "fetch") else f"innernet_{tool}", arguments)

    async def __call__(self, tool, /, **arguments):
        result = await self.send(tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def refused(self, tool, /, **arguments):
        result = await self.send(tool, arguments)
        assert result.is_error, result.content[0].text
        return json.loads(result.content[0].text)["error"]


@asynccontextmanager
async def _connected(server, name, **options):
    async with Client(server, client_info=types.Implementation(name=name, version="1"), **options) as client:
        yield Agent(client)


def in_process(backend, name="coder"):
    return _connected(server_for(lambda: backend), name)


def over_stdio(*arguments, name="coder", environment=None, cwd=None, **options):
    command = ["-m", "innernet_tui", "mcp", *arguments]
    env = os.environ | (environment or {})
    return _connected(StdioServerParameters(command=sys.executable, args=command, env=env, cwd=cwd), name, **options)


@asynccontextmanager
async def over_http(server, user="tester", name="coder", **options):
    headers = {"Authorization": f"Bearer {server.key(user)}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        _connected(streamable_http_client(f"{server.url}/api/mcp", http_client=http), name, **options) as agent,
    ):
        yield agent
