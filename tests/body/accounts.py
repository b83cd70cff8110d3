"""A loopback stand-in for Microsoft, Xbox Live and Mojang. Each service takes only tokens that the one before gave."""

import asyncio
import base64
import contextlib
import functools
import itertools
import json
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from crofter.body import connection
from tests.body.signatures import certified, certified_at_1_19, der, pem
from tests.support.http_server import serve

PLAYER = uuid.UUID("01234567-89ab-4def-8123-456789abcdef")
NAME = "PaidName"
HOUR = 3600
DROP, HANG = "drop", "hang"

ROUTES = {
    "code": "login.live.com/oauth20_connect.srf",
    "token": "login.live.com/oauth20_token.srf",
    "xbox": "user.auth.xboxlive.com/user/authenticate",
    "device": "device.auth.xboxlive.com/device/authenticate",
    "title": "title.auth.xboxlive.com/title/authenticate",
    "xsts": "xsts.auth.xboxlive.com/xsts/authorize",
    "login": "api.minecraftservices.com/authentication/login_with_xbox",
    "profile": "api.minecraftservices.com/minecraft/profile",
    "certificates": "api.minecraftservices.com/player/certificates",
    "join": "sessionserver.mojang.com/session/minecraft/join",
}


@functools.cache
def rsa_key(whose):
    return rsa.generate_private_key(65537, 2048)


def reply(status, body="", **headers):
    """A fault's answer: JSON as the service itself gives, or text as a gateway in front of it does."""
    if isinstance(body, str):
        return web.Response(status=status, text=body, headers=headers)
    return web.json_response(body, status=status, headers=headers)


class Accounts:
    def __init__(self):
        self.authority = rsa_key("authority").public_key()
        self.environment = {}
        """For microsoft.js."""
        self.asked = []
        self.faults = {name: [] for name in ROUTES}
        """By route, what the next requests get in place of their answer."""
        self.holds = {}
        """By route, an event for which its requests wait."""
        self.after = {}
        """By route, what happens once it has next answered."""
        self.key_lives = []
        """For the next chat keys, the seconds until each is due for renewal and until it expires."""
        self.token_life = 24 * HOUR
        self.joined = set()
        self.valid = set()
        self._numbers = itertools.count()

    def revoke(self, *kinds):
        self.valid = {token for token in self.valid if not token.startswith(kinds)}

    async def answer(self, name, request):
        self.asked.append(name)
        sent = await request.text()
        if hold := self.holds.get(name):
            await hold.wait()
        if not self.faults[name]:
            answer = getattr(self, f"_{name}")(sent + request.headers.get("Authorization", ""))
            self.after.pop(name, lambda: None)()
            return answer
        fault = self.faults[name].pop(0)
        if fault == HANG:
            await asyncio.Future()
        if fault == DROP:
            request.transport.abort()
            return reply(500)
        return fault

    def _issue(self, kind):
        self.valid.add(token := f"{kind}-secret-{next(self._numbers):04}")
        return token

    def _holds(self, sent, kind):
        return any(token in sent for token in self.valid if token.startswith(kind))

    def _code(self, _):
        page = {"user_code": "WXYZ1234", "verification_uri": "https://example.test/link"}
        return reply(200, {**page, "device_code": self._issue("code"), "interval": 0.05, "expires_in": 900})

    def _token(self, sent):
        if not self._holds(sent, ("code", "refresh")):
            return reply(400, {"error": "invalid_grant", "error_description": "The grant has expired."})
        self.revoke("code", "refresh")
        tokens = {"access_token": self._issue("live"), "refresh_token": self._issue("refresh")}
        return reply(200, {**tokens, "expires_in": self.token_life})

    def _xbox_token(self, kind):
        claims = {"xui": [{"uhs": "1"}]}
        return reply(
            200, {"Token": self._issue(kind), "NotAfter": _date(time.time() + self.token_life), "DisplayClaims": claims}
        )

    def _xbox(self, sent):
        return self._xbox_token("user") if self._holds(sent, "live") else reply(401)

    def _device(self, _):
        return self._xbox_token("device")

    def _title(self, sent):
        return self._xbox_token("title") if self._holds(sent, "live") else reply(401)

    def _xsts(self, sent):
        return self._xbox_token("xsts") if self._holds(sent, "user") else reply(401, {"XErr": 2148916258})

    def _login(self, sent):
        if not self._holds(sent, "xsts"):
            return reply(401, {"path": "/authentication/login_with_xbox", "error": "UNAUTHORIZED"})
        return reply(200, {"access_token": self._issue("game"), "expires_in": self.token_life})

    def _profile(self, sent):
        return reply(200, {"id": PLAYER.hex, "name": NAME}) if self._holds(sent, "game") else reply(401)

    def _certificates(self, sent):
        if not self._holds(sent, "game"):
            return reply(401)
        renew, expire = self.key_lives.pop(0) if self.key_lives else (40 * HOUR, 48 * HOUR)
        key, expires = rsa_key(self.asked.count("certificates") % 2), int(time.time() + expire)
        public = der(key.public_key())
        private = key.private_bytes(
            serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        answer = {
            "keyPair": {"privateKey": pem(private, "RSA PRIVATE KEY"), "publicKey": pem(public)},
            "publicKeySignature": _certify(certified_at_1_19(expires * 1000, public)),
            "publicKeySignatureV2": _certify(certified(PLAYER, expires * 1000, public)),
            "expiresAt": _date(expires),
            "refreshedAfter": _date(time.time() + renew),
        }
        return reply(200, answer)

    def _join(self, sent):
        asked = json.loads(sent)
        if not self._holds(sent, "game") or asked["selectedProfile"] != PLAYER.hex:
            return reply(403, {"error": "ForbiddenOperationException", "path": "/session/minecraft/join"})
        self.joined.add(asked["serverId"])
        return reply(204)


def _date(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def _certify(data):
    return base64.b64encode(rsa_key("authority").sign(data, padding.PKCS1v15(), hashes.SHA1())).decode()


@contextlib.asynccontextmanager
async def account_service(monkeypatch):
    """Every bridge that this process starts meanwhile signs in here."""
    accounts, app = Accounts(), web.Application()
    for name, path in ROUTES.items():
        app.router.add_route(
            "GET" if name == "profile" else "POST", f"/{path}", functools.partial(accounts.answer, name)
        )
    runner, address = await serve(app, handler_cancellation=True)
    accounts.environment |= {
        "NODE_OPTIONS": f'--require "{Path(__file__).with_name("microsoft.js").as_posix()}"',
        "ACCOUNT_SERVICE": f"{address}/",
    }
    environment = connection.node_environment
    monkeypatch.setattr(connection, "node_environment", lambda *given: environment(*given) | accounts.environment)
    try:
        yield accounts
    finally:
        await runner.cleanup()
