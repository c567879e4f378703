"""Signs links that give short-lived access to one thing, for a client or a page that cannot be given a token.

The signed part of a link is EXPIRY.USER.SIGNATURE. The subject, such as one container's logs, is covered by the
signature but is not included, so whoever checks a link must say which subject it should be for.
"""

import base64
import hmac
import time

from kubeyarn.hadoop.errors import InvalidToken


class SignedLinks:
    """Issues and checks the signed parts of links. Nothing is stored, so a link survives a restart."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def issue(self, subject: str, seconds: int, user: str = "") -> str:
        payload = f"{int(time.time()) + seconds:x}.{user.encode().hex()}"
        return f"{payload}.{self._signature(subject, payload)}"

    def check(self, subject: str, signed: str) -> str:
        """Gives the user to whom the link was issued. Raises InvalidToken if it is forged or has expired."""
        payload, _, signature = signed.rpartition(".")
        if not signed.isascii() or not hmac.compare_digest(signature, self._signature(subject, payload)):
            raise InvalidToken("the link is not one that this cluster gave")
        expiry, user = payload.split(".")
        if int(expiry, 16) < time.time():
            raise InvalidToken("the link has expired; ask for it again")
        return bytes.fromhex(user).decode()

    def _signature(self, subject: str, payload: str) -> str:
        digest = hmac.digest(self._key, f"{payload}/{subject}".encode(errors="replace"), "sha256")
        return base64.urlsafe_b64encode(digest[:18]).decode()
