"""The tools that Pi and MCP clients get. Such an agent reads what players write, so it is not trusted to say yes."""
