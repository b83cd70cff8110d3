"""Makes an online-mode server of the stage: it does the encrypted login itself, and judges the bot's chat bytes."""

import asyncio
import contextlib
import hashlib
import itertools
import os
import struct
import time
import uuid
import zlib

from cryptography.hazmat.decrepit.ciphers.modes import CFB8
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from tests.body.accounts import PLAYER
from tests.body.servers import listening, stage
from tests.body.signatures import (
    V1_19_1,
    V1_19_3,
    V1_20_2,
    V1_20_5,
    ChatChecker,
    Reader,
    Refused,
    der,
    packet_numbers,
    verifies,
)
from tests.support.scene import eventually

SPEAKERS = [uuid.UUID(int=number) for number in range(1, 8)]
_STATUS = 1
_LOGIN_ACKNOWLEDGED = 3


def varint(value):
    return bytes([value & 0x7F | 0x80]) + varint(value >> 7) if value > 0x7F else bytes([value])


def sized(data):
    return varint(len(data)) + data


class _Link:
    """The bot's socket."""

    def __init__(self, reader, writer):
        self._reader, self._writer = reader, writer
        self._decrypt = self._encrypt = bytes

    def encrypt(self, secret):
        cipher = Cipher(algorithms.AES(secret), CFB8(secret))
        self._decrypt, self._encrypt = cipher.decryptor().update, cipher.encryptor().update

    async def frame(self):
        length = b""
        while not length or length[-1] & 0x80:
            length += self._decrypt(await self._reader.readexactly(1))
        return self._decrypt(await self._reader.readexactly(Reader(length).varint()))

    def write(self, data):
        self._writer.write(self._encrypt(data))

    async def copy(self, reader):
        with contextlib.closing(self._writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                self.write(data)


class OnlineProxy:
    def __init__(self, server, accounts):
        self.server, self.accounts = server, accounts
        self.online = True
        """False makes it an offline-mode proxy in front of a server that still wants chat keys."""
        self.loses_keys = False
        self.checker = None
        self.packets = []
        """The present checker's packets, as they came."""
        self.refusals = []
        self._key = rsa.generate_private_key(65537, 1024)
        self._lines = itertools.count()

    async def __call__(self, reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server.port)
        link = _Link(reader, writer)
        copying = asyncio.create_task(link.copy(from_server))
        try:
            with contextlib.suppress(asyncio.IncompleteReadError):
                await self._serve(link, lambda frame: to_server.write(sized(frame)))
        finally:
            copying.cancel()
            to_server.close()
            writer.close()

    async def _serve(self, link, forward):
        forward(handshake := await link.frame())
        while handshake[-1] == _STATUS:
            forward(await link.frame())
        protocol = Reader(handshake[1:]).varint()
        self._begin(protocol)
        if not (login := await self._log_in(link, protocol)):
            return
        forward(login)
        finish = 3 if protocol >= V1_20_5 else 2
        state = "login" if protocol >= V1_20_2 else "play"
        while True:
            body = Reader(frame := await link.frame())
            packet = zlib.decompress(body.read()) if body.varint() else body.read()
            if state == "play" and await self._judge(packet):
                continue
            forward(frame)
            if (state, packet[0]) == ("configuration", finish):
                state = "play"
                self._begin(protocol)
            elif (state, packet[0]) in (
                ("login", _LOGIN_ACKNOWLEDGED),
                ("play", packet_numbers(protocol)["reconfigure"]),
            ):
                state = "configuration"

    def _begin(self, protocol):
        self.checker, self.packets = ChatChecker(protocol, PLAYER, self.accounts.authority), []

    async def _log_in(self, link, protocol):
        """Returns the login for the stage, or nothing where Mojang has not heard of this join."""
        start = Reader(login := await link.frame())
        if not self.online:
            return login
        start.varint()
        name, key = start.array(), None
        if protocol < V1_19_3:
            key = self.checker.read_key(start) if start.flag() else None
            login = b"\0" + sized(name) + b"\0" * (1 + (protocol == V1_19_1))
        public, challenge = der(self._key.public_key()), os.urandom(4)
        link.write(sized(b"\1" + sized(b"") + sized(public) + sized(challenge) + b"\1" * (protocol >= V1_20_5)))
        answer = Reader((await link.frame())[1:])
        secret = self._key.decrypt(answer.array(), padding.PKCS1v15())
        if protocol < V1_19_3 and not answer.flag():
            salt = answer.long()
            proved = verifies(key, answer.array(), challenge + struct.pack(">q", salt))
        else:
            proved = self._key.decrypt(answer.array(), padding.PKCS1v15()) == challenge
        link.encrypt(secret)
        digest = int.from_bytes(hashlib.sha1(secret + public).digest(), signed=True)
        if proved and f"{digest:x}" in self.accounts.joined:
            return login
        self.refusals.append("multiplayer.disconnect.unverified_username")
        link.write(sized(b"\0" + sized(b'{"translate":"multiplayer.disconnect.unverified_username"}')))
        return None

    async def _judge(self, packet):
        if self.loses_keys and packet[0] == packet_numbers(self.checker.protocol)["session"]:
            return True
        try:
            if about_chat := self.checker.read(packet):
                self.packets.append(packet)
        except Refused as refusal:
            self.refusals.append(key := str(refusal))
            if key.startswith("chat.disabled"):
                await self.server.say(text={"translate": key})
            else:
                await self.server.kick(reason={"translate": key})
            return True
        return about_chat

    async def show(self, count, *, repeat=1):
        """Sends signed lines of other players, and returns their signatures, which are only random bytes."""
        lines = []
        for number in itertools.islice(self._lines, count):
            sender, signature = SPEAKERS[number % len(SPEAKERS)], os.urandom(256)
            self.checker.show(sender, signature)
            line = {"sender": str(sender), "signature": signature.hex(), "text": f"line {number}"}
            lines += [{**line, "at": int(time.time() * 1000)}] * repeat
        await self.server.signed_lines(lines=lines)
        return [bytes.fromhex(line["signature"]) for line in lines[::repeat]]

    async def switch(self):
        """As a proxy moves a player to another server."""
        if self.checker.protocol >= V1_20_2:
            await self.server.reconfigure()
        else:
            self._begin(self.checker.protocol)
            await self.server.log_in_again()

    async def accepts(self, line):
        """Waits for the line to pass, with nothing refused before it; returns what it gave as last seen."""
        await eventually(lambda: self.refusals or line in dict(self.checker.accepted), what=line)
        assert not self.refusals
        return dict(self.checker.accepted)[line]


@contextlib.asynccontextmanager
async def online_server(accounts, version="1.21.11"):
    async with stage(version) as server:
        await server.behave(uuid=str(PLAYER), commands=True)
        proxy = OnlineProxy(server, accounts)
        async with listening(proxy) as proxy.port:
            yield proxy
