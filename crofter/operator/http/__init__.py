"""The HTTP API on loopback: its server, the client that the commands use, its limits, and the page's files."""
