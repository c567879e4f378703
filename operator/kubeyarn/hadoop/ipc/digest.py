"""DIGEST-MD5 (RFC 2831) as Hadoop uses it. The user name is a token's identifier, and later calls are not wrapped."""

import base64
import hashlib
import hmac
import re
import secrets
from collections.abc import Callable

from kubeyarn.hadoop.errors import SaslFailure

REALM = "default"
MAX_MESSAGE = 4095  # This is the RFC's own limit.
# The quantifiers are possessive and never backtrack, because anyone may send this text.
_DIRECTIVE = re.compile(r'\s*+([a-z-]++)=(?:"([^"]*+)"|([^",]*+))\s*+(?:,|$)')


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


def _proof(fields: dict[str, str], password: bytes, method: str) -> str:
    """Computes the RFC's response value. `method` is AUTHENTICATE for the client's, and empty for the server's."""

    def md5(*parts: bytes | str) -> "hashlib._Hash":
        joined = b":".join(part.encode("latin-1") if isinstance(part, str) else part for part in parts)
        return hashlib.md5(joined, usedforsecurity=False)

    secret = md5(fields["username"], REALM, password).digest()
    session = md5(secret, fields["nonce"], fields["cnonce"]).hexdigest()
    target = md5(method, fields["digest-uri"]).hexdigest()
    return md5(session, fields["nonce"], "00000001", fields["cnonce"], "auth", target).hexdigest()


class Challenge:
    """The server's side of one exchange."""

    def __init__(self, as_text: Callable[[bytes], bytes] = base64.b64encode) -> None:
        """`as_text` turns a password into the text that the client has used."""
        self._as_text = as_text
        self._nonce = secrets.token_urlsafe(30)
        self.text = f'realm="{REALM}",nonce="{self._nonce}",qop="auth",charset=utf-8,algorithm=md5-sess'.encode()

    def verify(self, response: bytes, password_of: Callable[[bytes], bytes]) -> tuple[bytes, bytes]:
        """Checks the client's response. Gives its token's identifier, and our proof that we know the password too."""
        fields = _directives(response, "username", "cnonce", "digest-uri", "response") | {"nonce": self._nonce}
        try:
            identifier = base64.b64decode(fields["username"], validate=True)
        except ValueError as error:
            raise SaslFailure("DIGEST-MD5: the user name is not a token's identifier") from error
        password = self._as_text(password_of(identifier))
        if not hmac.compare_digest(fields["response"].encode(), _proof(fields, password, "AUTHENTICATE").encode()):
            raise SaslFailure("DIGEST-MD5: the token's password is wrong; it is forged, or from another cluster")
        return identifier, f"rspauth={_proof(fields, password, '')}".encode()


def respond(challenge: bytes, identifier: bytes, password: bytes) -> tuple[bytes, bytes]:
    """Gives the client's response to a challenge, and the proof that the server must send back."""
    fields = {
        "username": base64.b64encode(identifier).decode(),
        "realm": REALM,
        "nonce": _directives(challenge, "nonce")["nonce"],
        "cnonce": secrets.token_urlsafe(30),
        "digest-uri": f"/{REALM}",
    }
    password = base64.b64encode(password)
    quoted = ",".join(f'{name}="{value}"' for name, value in fields.items())
    response = f"charset=utf-8,{quoted},nc=00000001,qop=auth,response={_proof(fields, password, 'AUTHENTICATE')}"
    return response.encode("latin-1"), f"rspauth={_proof(fields, password, '')}".encode()
