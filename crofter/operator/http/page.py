"""Serves the files of the page. They hold no data: the page gets that from the verbs, with the token."""

from aiohttp import web

from crofter.core.shipped import shipped

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With this, the browser refuses to make markup of any string.
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def mount_page(app: web.Application) -> None:
    app.router.add_get("/", _serve)
    app.router.add_get("/page/{name}", _serve)


async def _serve(request: web.Request) -> web.Response:
    name = request.match_info.get("name", "index.html")
    for path in shipped("page").iterdir():
        if path.name == name and path.suffix in _TYPES:
            return web.Response(text=path.read_text("utf-8"), content_type=_TYPES[path.suffix], headers=_HEADERS)
    raise web.HTTPNotFound
