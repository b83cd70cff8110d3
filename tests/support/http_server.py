"""A stand-in for an outside service, on a free port of the loopback."""

from aiohttp import web


async def serve(app, **options):
    """Returns the runner, which the caller must clean up, and the URL."""
    runner = web.AppRunner(app, shutdown_timeout=0.1, **options)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    return runner, f"http://127.0.0.1:{runner.addresses[0][1]}"
