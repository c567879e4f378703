"""DIGEST-MD5 (RFC 2831) as Hadoop uses it. The user name is a token's identifier."""

import base64
import hashlib
import hmac
import re
import secrets
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kubeyarn.hadoop.errors import SaslFailure
from kubeyarn.hadoop.ipc import protection
from kubeyarn.hadoop.ipc.digest_layers import CIPHERS, Integrity, Privacy
from kubeyarn.hadoop.ipc.protection import Layer, Protection

REALM = "default"
MAX_MESSAGE = 4095  # This is the RFC's own limit.
# The quantifiers are possessive and never backtrack, because anyone may send this text.
_DIRECTIVE = re.compile(r'\s*+([a-z-]++)=(?:"([^"]*+)"|([^",]*+))\s*+(?:,|$)')
_QOP = {Protection.AUTHENTICATION: "auth", Protection.INTEGRITY: "auth-int", Protection.PRIVACY: "auth-conf"}


def _directives(text: bytes, *needed: str) -> dict[str, str]:
    """Parses a message's name=value pairs, and refuses it if one of those `needed` is missing."""
    if len(text) > MAX_MESSAGE:
        raise SaslFailure(f"DIGEST-MD5: the message is longer than {MAX_MESSAGE} bytes")
    found, rest, at = {}, text.decode("latin-1"), 0
    while match := _DIRECTIVE.match(rest, at):
        found[match[1]], at = match[2] or match[3] or "", match.end()
    if missing := [name for name in needed if name not in found]:
        raise SaslFailure(f"DIGEST-MD5: the message lacks {', '.join(missing)}")
    return found


def _md5(*parts: bytes | str) -> "hashlib._Hash":
    joined = b":".join(part.encode("latin-1") if isinstance(part, str) else part for part in parts)
    return hashlib.md5(joined, usedforsecurity=False)


def _session(fields: dict[str, str], password: bytes) -> bytes:
    """Computes the RFC's H(A1), from which the proofs and the keys of the connection are derived."""
    return _md5(_md5(fields["username"], REALM, password).digest(), fields["nonce"], fields["cnonce"]).digest()


def _proof(fields: dict[str, str], session: bytes, method: str) -> str:
    """Computes the RFC's response value. `method` is AUTHENTICATE for the client's, and empty for the server's."""
    qop = fields["qop"]
    target = _md5(method, fields["digest-uri"], *([] if qop == "auth" else ["0" * 32])).hexdigest()
    return _md5(session.hex(), fields["nonce"], "00000001", fields["cnonce"], qop, target).hexdigest()


def _levels(qops: str) -> list[Protection]:
    return [level for level, qop in _QOP.items() if qop in re.split(r"[,\s]", qops)]


def _cipher(named: str) -> str:
    for cipher in CIPHERS:
        if cipher in re.split(r"[,\s]", named):
            return cipher
    raise SaslFailure(f"DIGEST-MD5: the cipher must be {' or '.join(CIPHERS)}, and not {named[:100]!r}")


def _layer(fields: dict[str, str], session: bytes, *, is_client: bool) -> Layer | None:
    if fields["qop"] == _QOP[Protection.PRIVACY]:
        return Privacy(session, _cipher(fields.get("cipher", "")), is_client=is_client)
    return Integrity(session, is_client=is_client) if fields["qop"] == _QOP[Protection.INTEGRITY] else None


class Challenge:
    """The server's side of one exchange. Once `verify` has passed, `layer` wraps what follows, unless it is None."""

    def __init__(
        self,
        offered: Sequence[Protection] = (Protection.AUTHENTICATION,),
        as_text: Callable[[bytes], bytes] = base64.b64encode,
    ) -> None:
        """`as_text` turns a password into the text that the client has used."""
        self.layer: Layer | None = None
        self._offered = offered
        self._as_text = as_text
        self._nonce = secrets.token_urlsafe(30)
        qops = ",".join(_QOP[each] for each in offered)
        ciphers = f'cipher="{",".join(CIPHERS)}",' if Protection.PRIVACY in offered else ""
        self.text = (
            f'realm="{REALM}",nonce="{self._nonce}",qop="{qops}",charset=utf-8,{ciphers}algorithm=md5-sess'.encode()
        )

    def verify(self, response: bytes, password_of: Callable[[bytes], bytes]) -> tuple[bytes, bytes]:
        """Checks the client's response. Gives its token's identifier, and our proof that we know the password too."""
        given = _directives(response, "username", "cnonce", "digest-uri", "response")
        fields = {"qop": "auth"} | given | {"nonce": self._nonce}
        if fields["qop"] not in (_QOP[each] for each in self._offered):
            raise protection.mismatch(_levels(fields["qop"]), self._offered)
        try:
            identifier = base64.b64decode(fields["username"], validate=True)
        except ValueError as error:
            raise SaslFailure("DIGEST-MD5: the user name is not a token's identifier") from error
        session = _session(fields, self._as_text(password_of(identifier)))
        if not hmac.compare_digest(fields["response"].encode(), _proof(fields, session, "AUTHENTICATE").encode()):
            raise SaslFailure("DIGEST-MD5: the token's password is wrong; it is forged, or from another cluster")
        self.layer = _layer(fields, session, is_client=False)
        return identifier, f"rspauth={_proof(fields, session, '')}".encode()


class Response(NamedTuple):
    """The client's side of one exchange."""

    text: bytes
    proof: bytes  # The server must send this back.
    layer: Layer | None


def respond(
    challenge: bytes, identifier: bytes, password: bytes, wanted: Sequence[Protection] = protection.ANY
) -> Response:
    """Answers a challenge, with the first of the `wanted` levels that it offers."""
    offer = _directives(challenge, "nonce")
    level = protection.agreed(wanted, _levels(offer.get("qop", "auth")))
    fields = {
        "username": base64.b64encode(identifier).decode(),
        "realm": REALM,
        "nonce": offer["nonce"],
        "cnonce": secrets.token_urlsafe(30),
        "digest-uri": f"/{REALM}",
    } | ({"cipher": _cipher(offer.get("cipher", ""))} if level is Protection.PRIVACY else {})
    quoted = ",".join(f'{name}="{value}"' for name, value in fields.items())
    fields["qop"], session = _QOP[level], _session(fields, base64.b64encode(password))
    text = f"charset=utf-8,{quoted},nc=00000001,qop={fields['qop']},response={_proof(fields, session, 'AUTHENTICATE')}"
    proof = f"rspauth={_proof(fields, session, '')}".encode()
    return Response(text.encode("latin-1"), proof, _layer(fields, session, is_client=True))
