"""The one way by which a request reaches a model: paid for first, and through the right proxy or none."""

import httpx2

from crofter.core.proxies import http_proxy
from crofter.mind.account import METER, NOTHING

# The connection, or the proxy's tunnel, was never made.
_NEVER_LEFT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class MeteredTransport(httpx2.AsyncBaseTransport):
    """It lies beneath the libraries, so that their own retries and redirects are counted too."""

    def __init__(self) -> None:
        self._certificates = httpx2.create_ssl_context()
        self._routes: dict[str | None, httpx2.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        meter, proxy = METER.get(), http_proxy(str(request.url))
        if proxy not in self._routes:
            self._routes[proxy] = httpx2.AsyncHTTPTransport(verify=self._certificates, proxy=proxy)
        meter.charge()
        try:
            response = await self._routes[proxy].handle_async_request(request)
        except _NEVER_LEFT:
            meter.refund()
            raise
        # After a 303 the work may be under way.
        if response.status_code in (301, 302, 307, 308):
            meter.settle(NOTHING)
        return response
