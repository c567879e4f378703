"""Short-lived leave to see one thing, for a client or a page that cannot be given a token."""

import base64
import hmac
import time

from kubeyarn.hadoop.errors import InvalidToken


class SignedLinks:
    def __init__(self, key: bytes) -> None:
        self._key = key

    def issue(self, subject: str, seconds: int, user: str = "") -> str:
        terms = f"{int(time.time()) + seconds:x}.{user.encode().hex()}"
        return f"{terms}.{self._signature(subject, terms)}"

    def check(self, subject: str, ticket: str) -> str:
        """Gives its user."""
        terms, _, signature = ticket.rpartition(".")
        if not ticket.isascii() or not hmac.compare_digest(signature, self._signature(subject, terms)):
            raise InvalidToken("the link is not one that this cluster gave")
        expiry, user = terms.split(".")
        if int(expiry, 16) < time.time():
            raise InvalidToken("the link has expired; ask for it again")
        return bytes.fromhex(user).decode()

    def _signature(self, subject: str, terms: str) -> str:
        digest = hmac.digest(self._key, f"{terms}/{subject}".encode(errors="replace"), "sha256")
        return base64.urlsafe_b64encode(digest[:18]).decode()
