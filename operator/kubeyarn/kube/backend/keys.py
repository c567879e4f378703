"""The operator's secrets. They are made once, so that tokens and running agents outlive a restart."""

import base64
import hmac
import secrets
import ssl
import tempfile
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kubeyarn.hadoop.ipc.channel import TLS_NAME
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client

NAME, SHUFFLE, LOGS = "kubeyarn-keys", "kubeyarn-shuffle", "kubeyarn-logs"


@dataclass(frozen=True)
class Keys:
    """The root secret from which other keys are derived, and the operator's TLS certificate and key."""

    root: bytes = field(repr=False)
    certificate: bytes
    private_key: bytes = field(repr=False)

    @property
    def shuffle(self) -> bytes:
        """The shuffle servers' key. It is on every node, so it is good for nothing else."""
        return hmac.digest(self.root, SHUFFLE.encode(), "sha256")

    @property
    def logs(self) -> bytes:
        """The log store's key."""
        return hmac.digest(self.root, LOGS.encode(), "sha256")

    def tls(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with tempfile.NamedTemporaryFile() as file:  # The ssl module reads keys from files only.
            file.write(self.certificate + self.private_key)
            file.flush()
            context.load_cert_chain(file.name)
        return context


async def load_keys(client: Client, home: str) -> Keys:
    """Reads the keys from their Secret, which the first start creates, and shares the derived keys with the servers."""
    secret = await client.get(kinds.SECRET, home, NAME)
    if secret is None:
        data = _encoded(_new())
        secret = await client.create(kinds.SECRET, {"metadata": {"namespace": home, "name": NAME}, "data": data})
    keys = Keys(*(base64.b64decode(secret["data"][name]) for name in ("root", "tls.crt", "tls.key")))
    await _share(client, home, SHUFFLE, _encoded({"key": keys.shuffle, "ca.crt": keys.certificate}))
    await _share(client, home, LOGS, _encoded({"key": keys.logs}))
    return keys


async def _share(client: Client, home: str, name: str, data: dict[str, str]) -> None:
    """Keeps a separate Secret for one of our servers to mount.

    A kubelet may read the whole of any Secret that one of its pods uses, so the root key must not be in it.
    """
    secret = await client.get(kinds.SECRET, home, name)
    if secret and secret.get("data") == data:
        return
    if secret:
        await client.delete_named(kinds.SECRET, home, name)
    await client.create(kinds.SECRET, {"metadata": {"namespace": home, "name": name}, "data": data})


def _encoded(data: dict[str, bytes]) -> dict[str, str]:
    return {name: base64.b64encode(value).decode() for name, value in data.items()}


def _new() -> dict[str, bytes]:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, TLS_NAME)])
    # Each agent trusts this one certificate for its whole life, so an expiry could only cut off long jobs.
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=36500))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(TLS_NAME)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, unencrypted = serialization.Encoding.PEM, serialization.NoEncryption()
    return {
        "root": secrets.token_bytes(32),
        "tls.crt": certificate.public_bytes(pem),
        "tls.key": key.private_bytes(pem, serialization.PrivateFormat.PKCS8, unencrypted),
    }
