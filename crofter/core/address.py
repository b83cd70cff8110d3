"""Where a server listens."""

import ipaddress
import re
from dataclasses import dataclass

DEFAULT_PORT = 25565


def split_port(text: str) -> tuple[str, str | None]:
    """The host and the port of `host:port` or `[::1]:port`; anything else is all host."""
    match = re.fullmatch(r"(\[.+\]|[^:]+)(?::([0-9]{1,9}))?", text)
    return (match[1].strip("[]"), match[2]) if match else (text, None)


def check_host(host: str) -> str:
    if not re.fullmatch(r"[^\W_][\w.-]*|[0-9a-fA-F:]*:[0-9a-fA-F:]*:[0-9a-fA-F]+", host):
        raise ValueError("write a host name or an IP address, such as play.example.org")
    return host.lower()


@dataclass(frozen=True)
class Address:
    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Raises `ValueError` with the remedy."""
        host, port = split_port(text.strip())
        if port and not 1 <= int(port) <= 65535:
            raise ValueError("a port is a number from 1 to 65535")
        return cls(check_host(host), int(port or DEFAULT_PORT))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_numeric(self) -> bool:
        try:
            ipaddress.ip_address(self.host)
        except ValueError:
            return False
        return True

    @property
    def is_local(self) -> bool:
        return self.host in ("localhost", "127.0.0.1", "::1")

    @property
    def canonical(self) -> "Address":
        """Equal for two spellings of one address."""
        return Address("localhost" if self.is_local else self.host.lower().rstrip("."), self.port)
