"""The MCP server.

`tools/` has the tools, written once over the backend protocol. `server` runs them over standard input and output,
and `http` inside a team's server. The other files keep an agent from losing text or from flooding its own window.
"""
