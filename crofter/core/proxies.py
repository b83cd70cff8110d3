"""Which proxy a request goes through. Every client asks here, since each library reads the environment its own way."""

import contextlib
import os
import re
import socket
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

from crofter.core.errors import CrofterError


class UnusableProxy(CrofterError):
    pass


@dataclass(frozen=True)
class Proxy:
    url: str = field(repr=False)
    source: str
    """The variable that names it."""

    def __str__(self) -> str:
        """Without its address, which may hold a password."""
        return f"the proxy that {self.source} names"


def find_proxy(url: str) -> Proxy | None:
    """None for a direct connection, which this machine always gets."""
    from urllib.request import getproxies

    proxies = getproxies()
    scheme = next((each for each in (urlsplit(url).scheme, "all") if proxies.get(each, "").strip()), None)
    if not scheme or _is_exempt(url):
        return None
    names = (name for name in (f"{scheme}_proxy", f"{scheme}_proxy".upper()) if os.environ.get(name))
    named = proxies[scheme].strip()
    return Proxy(named if "://" in named else f"http://{named}", next(names, "the system's network set-up"))


def for_git(url: str) -> dict[str, str]:
    """Variables with which git takes the same way. It speaks SOCKS too, and may have a proxy in its own settings."""
    if _is_exempt(url):
        return {"no_proxy": "*", "NO_PROXY": "*"}
    return {f"{urlsplit(url).scheme}_proxy": proxy.url} if (proxy := find_proxy(url)) else {}


def http_proxy(url: str) -> str | None:
    """The proxy's address for an HTTP client. Raises `UnusableProxy`: going round it might be the leak."""
    if not (proxy := find_proxy(url)):
        return None
    with contextlib.suppress(ValueError):
        address = urlsplit(proxy.url)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0 and " " not in proxy.url:
            return proxy.url
    fault = "speaks SOCKS, which Crofter does not" if proxy.url.lower().startswith("socks") else "is no HTTP address"
    target = urlsplit(url)
    remedy = f"name an HTTP proxy in {target.scheme.upper()}_PROXY, or add {target.hostname} to NO_PROXY"
    raise UnusableProxy(f"{proxy} {fault}; {remedy}")


def via_proxy(url: str) -> str:
    """To follow the cause of a failure, which may be the proxy's."""
    return f", by way of {proxy}" if (proxy := find_proxy(url)) else ""


def _is_exempt(url: str) -> bool:
    from urllib.request import getproxies_environment, proxy_bypass

    address = urlsplit(url)
    if _is_this_machine(host := (address.hostname or "").rstrip(".")):
        return True
    if not (proxies := getproxies_environment()):
        # macOS and Windows keep the exceptions in their own settings.
        return bool(proxy_bypass(host))
    return any(_covers(entry, host, address) for entry in re.findall(r"[^\s,;]+", proxies.get("no", "")))


def _ip(host: str) -> IPv4Address | IPv6Address | None:
    with contextlib.suppress(ValueError):
        address = ip_address(host)
        return getattr(address, "ipv4_mapped", None) or address
    with contextlib.suppress(OSError, ValueError):
        # The short forms, such as 127.1.
        return IPv4Address(socket.inet_aton(host))
    return None


def _is_this_machine(host: str) -> bool:
    if address := _ip(host):
        # Ollama's own advice has people write 0.0.0.0.
        return address.is_loopback or address.is_unspecified
    return host.endswith(".localhost") or host in ("localhost", "localhost.localdomain", "ip6-localhost")


def _covers(entry: str, host: str, address: SplitResult) -> bool:
    """An entry of NO_PROXY: `*`, a domain, an address or a network, perhaps with a scheme or a port."""
    entry = entry.lower().removeprefix(f"{address.scheme}://").rstrip("/")
    if with_port := re.fullmatch(r"(\[.*\]|[^:]*):([0-9]+)", entry):
        port = address.netloc.rpartition("]")[2].rpartition("@")[2].partition(":")[2]
        if with_port[2] != (port or ("443" if address.scheme == "https" else "80")):
            return False
        entry = with_port[1]
    if entry == "*":
        return True
    if ip := _ip(host):
        with contextlib.suppress(ValueError):
            return ip in ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
        return entry.endswith(".*") and host.startswith(entry[:-1])
    domain = entry.strip("*.")
    return host == domain or host.endswith(f".{domain}")
