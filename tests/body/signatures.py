"""A server's check of one player's signed chat, from the bytes of their packets. It shares nothing with the bot.

Packet numbers and what a signature covers are as in ViaVersion; the layouts and the key's certificate as in Velocity;
the checksum as in Pumpkin; the window of last seen lines and the refusals as in the game's own server.
"""

import base64
import hashlib
import io
import json
import struct
import time
import uuid

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding

V1_19, V1_19_1, V1_19_3, V1_20_2, V1_20_5, V1_21_5 = 759, 760, 761, 764, 766, 770
_PACKETS = ("acknowledgement", "command", "signed_command", "chat", "session", "reconfigure")
# By the first protocol that has them. Before 1.20.5 every command has the signed layout.
_NUMBERS = {
    759: (None, None, 0x03, 0x04, None, None),
    760: (0x03, None, 0x04, 0x05, None, None),
    761: (0x03, None, 0x04, 0x05, 0x20, None),
    762: (0x03, None, 0x04, 0x05, 0x06, None),
    764: (0x03, None, 0x04, 0x05, 0x06, 0x0B),
    766: (0x03, 0x04, 0x05, 0x06, 0x07, 0x0C),
    768: (0x04, 0x05, 0x06, 0x07, 0x08, 0x0E),
    771: (0x05, 0x06, 0x07, 0x08, 0x09, 0x0F),
    775: (0x06, 0x07, 0x08, 0x09, 0x0A, 0x10),
}
WINDOW = 20
OLDEST_LINE_MS = 5 * 60_000
WORDS_BEFORE_MESSAGE = {"msg": 2, "tell": 2, "me": 1}


class Refused(Exception):
    """Its one argument is the game's translation key."""


class Reader(io.BytesIO):
    def take(self, count):
        if count > len(self.getbuffer()) - self.tell():
            raise Refused("disconnect.packetError")
        return self.read(count)

    def varint(self):
        value = shift = 0
        while (byte := self.take(1)[0]) & 0x80:
            value, shift = value | (byte & 0x7F) << shift, shift + 7
        return value | byte << shift

    def flag(self):
        return self.take(1) != b"\0"

    def long(self):
        return struct.unpack(">q", self.take(8))[0]

    def array(self):
        return self.take(self.varint())

    def text(self):
        return self.array().decode(errors="replace")

    def end(self):
        if self.read():
            raise Refused("disconnect.packetError")


def packet_numbers(protocol):
    return dict(zip(_PACKETS, _NUMBERS[max(first for first in _NUMBERS if first <= protocol)], strict=True))


def der(public_key):
    return public_key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)


def pem(data, label="RSA PUBLIC KEY"):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(data).decode()}-----END {label}-----\n"


def certified(player, expires, key):
    return player.bytes + struct.pack(">q", expires) + key


def certified_at_1_19(expires, key):
    return f"{expires}{pem(key)}".encode()


def verifies(key, signature, data, digest=hashes.SHA256):
    try:
        key.verify(signature, data, padding.PKCS1v15(), digest())
    except InvalidSignature:
        return False
    return True


def checksum(signatures):
    """The low byte of Java's hash of a list of byte arrays, where 0 is kept for "not given"."""

    def java_hash(numbers):
        return sum(number * pow(31, power, 256) for power, number in enumerate(reversed([1, *numbers]))) % 256

    return java_hash(map(java_hash, signatures)) or 1


def _require(condition, key):
    if not condition:
        raise Refused(key)


class ChatChecker:
    """Lasts as long as the player's stay on one server, which has `enforce-secure-profile` on."""

    def __init__(self, protocol, player, authority):
        self.protocol, self.player, self.authority = protocol, player, authority
        self.accepted = []
        """Each line and command that passed, with the signatures that it gave as last seen."""
        self.sessions = []
        self.salts = []
        self.unacknowledged = 0
        self._names = {number: name for name, number in packet_numbers(protocol).items()}
        self._key = self._expires = self._certificate = None
        self._index = self._latest = 0
        self._previous = b""
        self._shown = []
        """The sender and signature of each signed line that was sent to the player."""
        self._acknowledged = set()

    def show(self, sender, signature):
        """The server sends the player a signed line. One that is sent twice running counts once."""
        if (sender.bytes, signature) not in self._shown[-1:]:
            self._shown.append((sender.bytes, signature))
            self.unacknowledged += 1

    def read(self, packet):
        """Takes a packet of the play state. Returns whether it was about chat."""
        reader = Reader(packet)
        name = self._names.get(reader.varint())
        if name in (None, "reconfigure"):
            return False
        getattr(self, f"_read_{name}")(reader)
        return True

    def read_key(self, reader):
        """In the login until 1.19.2, and then in each session. The key in use, sent again, changes nothing."""
        expires, key, signature = certificate = reader.long(), reader.array(), reader.array()
        if certificate == self._certificate:
            return None
        data = certified_at_1_19(expires, key) if self.protocol == V1_19 else certified(self.player, expires, key)
        _require(
            verifies(self.authority, signature, data, hashes.SHA1),
            "multiplayer.disconnect.invalid_public_key_signature",
        )
        _require(expires >= max(self._expires or 0, time.time() * 1000), "multiplayer.disconnect.expired_public_key")
        self._key, self._expires, self._certificate = serialization.load_der_public_key(key), expires, certificate
        return self._key

    def expire_key(self):
        """As if the key's two days had passed."""
        self._expires = 0

    def _read_session(self, reader):
        session = uuid.UUID(bytes=reader.take(16))
        if self.read_key(reader):
            self.sessions.append(session)
            self._index = 0
        reader.end()

    def _read_acknowledgement(self, reader):
        if self.protocol == V1_19_1:
            self._read_last_seen(reader)
        else:
            self._advance(reader.varint())
        reader.end()

    def _read_chat(self, reader):
        text, at, salt = reader.text(), reader.long(), reader.long()
        signature = self._read_signature(reader) if self.protocol < V1_19_3 or reader.flag() else None
        seen = self._read_rest(reader, at)
        self._verify(text, at, salt, seen, signature)
        self.accepted.append((text, seen))

    def _read_signed_command(self, reader):
        command, at, salt = reader.text(), reader.long(), reader.long()
        signed = {reader.text(): self._read_signature(reader) for _ in range(reader.varint())}
        seen = self._read_rest(reader, at)
        if message := _message_in(command):
            self._verify(message, at, salt, seen, signed.pop("action" if command[:3] == "me " else "message", None))
        _require(not signed, "chat.disabled.invalid_command_signature")
        # The game's client uses the plain packet, where there is one, for a command with nothing to sign.
        _require(message or self.protocol < V1_20_5, "chat.disabled.invalid_command_signature")
        self.accepted.append((f"/{command}", seen))

    def _read_command(self, reader):
        command = reader.text()
        reader.end()
        _require(not _message_in(command), "chat.disabled.invalid_command_signature")
        self.accepted.append((f"/{command}", []))

    def _read_signature(self, reader):
        return reader.array() if self.protocol < V1_19_3 else reader.take(256)

    def _read_rest(self, reader, at):
        if self.protocol < V1_19_3:
            _require(not reader.flag(), "chat.disabled.invalid_signature")  # It has been sent no preview.
        seen = [] if self.protocol == V1_19 else self._read_last_seen(reader)
        reader.end()
        now = time.time() * 1000
        _require(max(self._latest, now - OLDEST_LINE_MS) <= at <= now, "chat.disabled.out_of_order_chat")
        self._latest = at
        return seen

    def _read_last_seen(self, reader):
        """Gives the signatures oldest first."""
        if self.protocol == V1_19_1:
            return self._read_last_of_each_sender(reader)
        self._advance(reader.varint())
        bits, first = int.from_bytes(reader.take(3), "little"), len(self._shown) - self.unacknowledged - WINDOW
        named = {first + bit for bit in range(24) if bits >> bit & 1}
        earlier = {place for place in self._acknowledged if place >= first}
        _require(earlier <= named <= set(range(max(first, 0), first + WINDOW)), _VALIDATION)
        self._acknowledged = named
        seen = [self._shown[place][1] for place in sorted(named)]
        # A server also takes 0, which the game's client never sends.
        _require(self.protocol < V1_21_5 or reader.take(1)[0] == checksum(seen), _VALIDATION)
        return seen

    def _advance(self, offset):
        _require(offset <= self.unacknowledged, _VALIDATION)
        self.unacknowledged -= offset

    def _read_last_of_each_sender(self, reader):
        """1.19.1 names the last line of each of the last five speakers, newest first, as of some line."""
        named = [(reader.take(16), reader.array()) for _ in range(reader.varint())]
        _require(not reader.flag(), _VALIDATION)  # No line was one to reject.
        _require(set(named) <= set(self._shown), _VALIDATION)
        known = self._shown.index(named[0]) + 1 if named else 0
        latest = {}
        for sender, signature in reversed(self._shown[:known]):
            latest.setdefault(sender, signature)
        _require(named == list(latest.items())[:5] and len(self._shown) - known <= self.unacknowledged, _VALIDATION)
        self.unacknowledged = len(self._shown) - known
        return [signature for _, signature in reversed(named)]

    def _verify(self, text, at, salt, seen, signature):
        _require(self._key and signature, "chat.disabled.missingProfileKey")
        _require(self._expires >= time.time() * 1000, "chat.disabled.expiredProfileKey")
        _require(
            verifies(self._key, signature, self._covered(text, at // 1000, salt, seen)),
            "chat.disabled.invalid_signature",
        )
        self._index, self._previous = self._index + 1, signature
        self.salts.append(salt)

    def _covered(self, text, seconds, salt, seen):
        if self.protocol == V1_19:
            component = json.dumps({"text": text}, ensure_ascii=False, separators=(",", ":"))
            return struct.pack(">q16sq", salt, self.player.bytes, seconds) + component.encode()
        words = text.encode()
        if self.protocol == V1_19_1:
            senders = {signature: sender for sender, signature in self._shown}
            last_seen = b"".join(b"F" + senders[signature] + signature for signature in reversed(seen))
            body = struct.pack(">qq", salt, seconds) + words + b"F" + last_seen
            return self._previous + self.player.bytes + hashlib.sha256(body).digest()
        link = struct.pack(">i16s16si", 1, self.player.bytes, self.sessions[-1].bytes, self._index)
        body = struct.pack(">qqi", salt, seconds, len(words)) + words + struct.pack(">i", len(seen))
        return link + body + b"".join(seen)


_VALIDATION = "multiplayer.disconnect.chat_validation_failed"


def _message_in(command):
    before = WORDS_BEFORE_MESSAGE.get(command.split(" ")[0])
    return before and " ".join(command.split(" ")[before:])
