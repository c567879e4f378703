"""Proves and checks identities with MIT Kerberos, through python-gssapi.

That library is optional, so this module is imported only where Kerberos is used. It reads a keytab each time that it
needs a key, so a keytab may be replaced at any moment.
"""

import asyncio
import base64
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from kubeyarn.hadoop.errors import Misconfigured, SaslFailure

try:
    from gssapi import raw
except ImportError as missing:
    raise Misconfigured(
        f"Kerberos needs python-gssapi; install kubeyarn with the extra [kerberos]: {missing}"
    ) from None

T = TypeVar("T")

_FLAGS = raw.RequirementFlag
_WANTED = sum(
    (
        _FLAGS.mutual_authentication,
        _FLAGS.replay_detection,
        _FLAGS.out_of_sequence_detection,
        _FLAGS.integrity,
        _FLAGS.confidentiality,
    )
)
# A call to a KDC blocks. These threads are Kerberos' own, so that a silent KDC cannot hold up name look-ups.
_THREADS = ThreadPoolExecutor(4, "kerberos")
# The library's own words name the cause. These add the way out.
_ADVICE = {
    **dict.fromkeys(("Clock skew", "not yet valid"), "the clocks of the client, the server and the KDC must agree"),
    "No Kerberos credentials available": "run kinit",
    "Cannot find KDC for realm": "list that realm in krb5.conf",
    "No credentials cache found": "see that the keytab has a key of that principal, or else run kinit",
    **dict.fromkeys(
        ("Preauthentication failed", "Password incorrect", "Cannot find key for", "Cannot decrypt ticket"),
        "the keytab is out of date, or else the ticket is",
    ),
}


@contextmanager
def _explained(doing: str) -> Iterator[None]:
    try:
        yield
    except raw.GSSError as error:
        code, is_major = (error.min_code, False) if error.min_code else (error.maj_code, True)
        why = "; ".join(error.get_all_statuses(code, is_major))
        advice = next((f" ({advice})" for words, advice in _ADVICE.items() if words in why), "")
        raise SaslFailure(f"Kerberos could not {doing}: {why}{advice}") from None


def _name(principal: str) -> raw.Name:
    return raw.import_name(principal.encode(), raw.NameType.kerberos_principal)


def _text(name: raw.Name) -> str:
    return bytes(raw.display_name(name).name).decode(errors="replace")


class Context:
    """The keys that two parties share once a ticket has been accepted."""

    def __init__(self, context: raw.SecurityContext, client: str) -> None:
        self.client = client  # This is the principal of the one who showed the ticket.
        self._context = context

    def wrap(self, data: bytes, *, is_encrypted: bool) -> bytes:
        with _explained("wrap a packet"):
            return bytes(raw.wrap(self._context, data, is_encrypted).message)

    def unwrap(self, token: bytes, *, is_encrypted: bool) -> bytes:
        with _explained("unwrap a packet"):
            found = raw.unwrap(self._context, token)
        if is_encrypted and not found.encrypted:
            raise SaslFailure("a packet came unencrypted on an encrypted connection")
        return bytes(found.message)


class Acceptor:
    """A service that checks its clients' tickets. That needs only its keytab, and no call to a KDC."""

    def __init__(self, principal: str, keytab: Path) -> None:
        self.principal = principal
        self._keytab = keytab

    def check_keytab(self) -> None:
        self._credentials(self.principal)

    def accept(self, token: bytes) -> tuple[Context, bytes]:
        """Checks a ticket for this service's principal. Also gives the token that proves the service to its client."""
        return self._accept(token, self.principal)

    def accept_spnego(self, token: bytes) -> tuple[Context, bytes]:
        """Checks a ticket for any principal in the keytab, since a web client names the host by which it came."""
        return self._accept(token, None)

    def _credentials(self, principal: str | None) -> raw.Creds:
        with _explained(f"find a key of {principal or 'HTTP'} in the keytab {self._keytab}"):
            store = {b"keytab": b"FILE:" + bytes(self._keytab)}
            return raw.acquire_cred_from(store, _name(principal) if principal else None, usage="accept").creds

    def _accept(self, token: bytes, principal: str | None) -> tuple[Context, bytes]:
        credentials = self._credentials(principal)
        with _explained("accept the ticket"):
            found = raw.accept_sec_context(token, credentials)
        if found.more_steps or _FLAGS.anonymity in found.flags:
            raise SaslFailure("Kerberos could not accept the ticket: none came, or it names nobody (run kinit)")
        return Context(found.context, _text(found.initiator_name)), found.token or b""


class Initiation:
    """A client's half-made context. The server gets `token`, and its answer goes to `finish`."""

    def __init__(self, credentials: raw.Creds, service: str) -> None:
        self._credentials, self._service = credentials, service
        with _explained(f"get a ticket for {service}"):
            first = self._step(None, None)
        self._context, self.token = first.context, first.token or b""

    def _step(self, context: raw.SecurityContext | None, token: bytes | None) -> raw.InitSecContextResult:
        return raw.init_sec_context(
            _name(self._service), self._credentials, context, raw.MechType.kerberos, _WANTED, input_token=token
        )

    def finish(self, answer: bytes) -> Context:
        with _explained(f"confirm that the server is {self._service}"):
            if self._step(self._context, answer).more_steps:
                raise SaslFailure(f"the server did not prove that it is {self._service}")
            return Context(self._context, _text(raw.inquire_context(self._context).initiator_name))


class Initiator:
    """A client of Kerberized services. Without a keytab it uses the ticket that kinit has stored."""

    def __init__(self, principal: str | None = None, keytab: Path | None = None) -> None:
        self._principal = principal
        self._doing = f"log in as {principal} with the keytab {keytab}" if keytab else "find your ticket"
        # The library keeps the tickets in this cache, and gets new ones with the keytab before they expire.
        cache = f"MEMORY:{secrets.token_hex()}".encode()
        self._store = {b"client_keytab": b"FILE:" + bytes(keytab), b"ccache": cache} if keytab else None

    async def log_in(self) -> None:
        await _in_thread(self._credentials)

    async def initiate(self, service: str) -> Initiation:
        """Gets a ticket for the service with this principal."""
        return await _in_thread(lambda: Initiation(self._credentials(), service))

    async def negotiate(self, host: str) -> str:
        """Gives an Authorization header for a web server. The empty realm has krb5.conf choose one by the host."""
        return f"Negotiate {base64.b64encode((await self.initiate(f'HTTP/{host.lower()}@')).token).decode()}"

    def _credentials(self) -> raw.Creds:
        with _explained(self._doing):
            name = _name(self._principal) if self._principal else None
            return raw.acquire_cred_from(self._store, name, None, [raw.MechType.kerberos], "initiate").creds


async def _in_thread(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work)
