"""The certificate of the web port and the log server, which is read again when its Secret changes."""

import functools
import logging
import ssl
import time
from pathlib import Path

log = logging.getLogger(__name__)

# A caller counts against its address's limit only after its handshake, so that may not take long.
HANDSHAKE_SECONDS = 10
CHECK_SECONDS = 1
_CHAIN, _KEY, _AUTHORITY = "tls.crt", "tls.key", "ca.crt"


class Certificate:
    """The files of a TLS Secret, in the folder where it is mounted. Raises OSError if they are unusable at first."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen = self._read()
        self._context, self._authority = self._load()
        self._checked_at = time.monotonic()
        # A server keeps one context for good, so this one hands each connection on to the newest.
        self.for_server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.for_server.sni_callback = self._choose

    def authority(self) -> str:
        """Gives the certificates that a client must trust: ca.crt, or the chain itself if the Secret has none."""
        self._refresh()
        return self._authority

    def _choose(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        self._refresh()
        connection.context = self._context

    def _read(self) -> dict[str, bytes]:
        paths = (self._folder / name for name in (_CHAIN, _KEY, _AUTHORITY))
        return {path.name: path.read_bytes() for path in paths if path.name != _AUTHORITY or path.exists()}

    def _load(self) -> tuple[ssl.SSLContext, str]:
        context, authority = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), self._seen.get(_AUTHORITY) or self._seen[_CHAIN]
        try:
            # Without a password, OpenSSL would ask the terminal for that of an encrypted key.
            context.load_cert_chain(self._folder / _CHAIN, self._folder / _KEY, password="")
            return context, certificates_in(authority)
        except (ssl.SSLError, ValueError) as error:
            raise OSError(
                f"{self._folder} needs certificates in {_CHAIN} and any {_AUTHORITY}, and the first one's key in "
                f"{_KEY}, all as unencrypted PEM: {error}"
            ) from None

    def _refresh(self) -> None:
        if time.monotonic() - self._checked_at < CHECK_SECONDS:
            return
        self._checked_at = time.monotonic()
        try:
            if (files := self._read()) != self._seen:
                self._seen = files
                self._context, self._authority = self._load()
                log.info("Took the new certificate from %s", self._folder)
        except OSError as error:
            log.warning("The old certificate stays in use: %s", error)


def certificates_in(pem: bytes) -> str:
    """Checks the certificates and leaves out all else. They go to every agent, and some people keep a key with them."""
    blocks = pem.decode("ascii", errors="ignore").split(ssl.PEM_HEADER)[1:]
    if not blocks:
        raise ValueError("there is no certificate")
    text = "".join(f"{ssl.PEM_HEADER}{each.partition(ssl.PEM_FOOTER)[0]}{ssl.PEM_FOOTER}\n" for each in blocks)
    try:
        trusting(text)
    except ssl.SSLError as error:
        raise ValueError(f"a certificate cannot be read: {error}") from error
    return text


@functools.lru_cache(maxsize=4)
def trusting(authority: str) -> ssl.SSLContext:
    """Gives a client's context that trusts only these certificates, or the system's if there are none."""
    context = ssl.create_default_context(cadata=authority or None)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # They need not be a root's.
    return context
