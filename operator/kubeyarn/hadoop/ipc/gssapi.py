"""SASL's GSSAPI mechanism (RFC 4752), without I/O. After Kerberos' own exchange, the sides agree on a protection."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kubeyarn.hadoop.errors import SaslFailure
from kubeyarn.hadoop.ipc import protection
from kubeyarn.hadoop.ipc.protection import Layer, Protection

if TYPE_CHECKING:
    from kubeyarn.hadoop.kerberos import Acceptor, Context

_BITS = {Protection.AUTHENTICATION: 1, Protection.INTEGRITY: 2, Protection.PRIVACY: 4}
# Each side names the largest packet that it takes. This is Java's figure, though Hadoop sends larger ones regardless.
_BUFFER = (2**16).to_bytes(3)


@dataclass(frozen=True)
class _Layer:
    """Signs or encrypts packets with the keys of a Kerberos context."""

    context: "Context"
    is_encrypted: bool

    def wrap(self, data: bytes) -> bytes:
        return self.context.wrap(data, is_encrypted=self.is_encrypted)

    def unwrap(self, token: bytes) -> bytes:
        return self.context.unwrap(token, is_encrypted=self.is_encrypted)


def _layer(context: "Context", level: Protection) -> Layer | None:
    return None if level is Protection.AUTHENTICATION else _Layer(context, level is Protection.PRIVACY)


def _write(context: "Context", levels: Sequence[Protection]) -> bytes:
    buffer = bytes(3) if set(levels) == {Protection.AUTHENTICATION} else _BUFFER
    return context.wrap(bytes([sum(_BITS[each] for each in set(levels))]) + buffer, is_encrypted=False)


def _read(context: "Context", token: bytes) -> tuple[list[Protection], bytes]:
    """Gives the levels that a message names, and the name that a client may have put after them."""
    if len(message := context.unwrap(token, is_encrypted=False)) < 4:
        raise SaslFailure("GSSAPI: the message about the protection is too short")
    return [level for level, bit in _BITS.items() if message[0] & bit], message[4:]


class Exchange:
    """The server's side. `principal` is set once the client has proved it, and then `layer` wraps what follows."""

    def __init__(self, acceptor: "Acceptor", offered: Sequence[Protection]) -> None:
        self.principal = ""
        self.layer: Layer | None = None
        self._acceptor = acceptor
        self._offered = offered
        self._context: Context | None = None
        self._has_offered = False

    def step(self, token: bytes) -> bytes | None:
        """Takes the client's next token. Gives the next challenge, or None at the end."""
        if self._context is None:
            self._context, proof = self._acceptor.accept(token)
            if proof:
                return proof
        if not self._has_offered:
            self._has_offered = True
            return _write(self._context, self._offered)
        chosen, name = _read(self._context, token)
        if len(chosen) != 1 or chosen[0] not in self._offered:
            raise protection.mismatch(chosen, self._offered)
        if name not in (b"", self._context.client.encode()):
            raise SaslFailure("GSSAPI: a client may not ask for another identity here; act as a proxy user instead")
        self.principal, self.layer = self._context.client, _layer(self._context, chosen[0])
        return None


def choose(context: "Context", offer: bytes, wanted: Sequence[Protection]) -> tuple[bytes, Layer | None]:
    """Gives the client's answer to the server's offer, and the layer that it has chosen."""
    level = protection.agreed(wanted, _read(context, offer)[0])
    return _write(context, [level]), _layer(context, level)
