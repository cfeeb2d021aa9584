"""Setting up an agent's client in a project: its MCP server, and the hook that briefs each new session."""
