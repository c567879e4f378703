"""The security layers of DIGEST-MD5 (RFC 2831, 2.3 and 2.4), which sign or encrypt what follows a login by token."""

import hashlib
import hmac
from itertools import count

from kubeyarn.hadoop.errors import SaslFailure

# These are the RFC's two strong ciphers, and Java chooses the first. The others have keys of at most 56 bits.
CIPHERS = "3des", "rc4"
_TO_SERVER, _TO_CLIENT = "client-to-server", "server-to-client"
_MAC_BYTES, _TRAILER_BYTES, _DES_BLOCK = 10, 6, 8
_VERSION = b"\0\1"


def _key(session: bytes, purpose: str) -> bytes:
    return hashlib.md5(session + f"Digest {purpose} key magic constant".encode(), usedforsecurity=False).digest()


def _directions(is_client: bool) -> tuple[str, str]:
    """Gives the direction in which this side sends, and then the other."""
    return (_TO_SERVER, _TO_CLIENT) if is_client else (_TO_CLIENT, _TO_SERVER)


class Integrity:
    """Numbers and signs each message. `session` is the RFC's H(A1)."""

    def __init__(self, session: bytes, *, is_client: bool) -> None:
        self._own_key, self._peers_key = (
            _key(session, f"session key to {each} signing") for each in _directions(is_client)
        )
        self._sent, self._received = count(), count()

    def wrap(self, data: bytes) -> bytes:
        number = (next(self._sent) % 2**32).to_bytes(4)
        return self._seal(data, _mac(self._own_key, number, data)) + _VERSION + number

    def unwrap(self, token: bytes) -> bytes:
        number = (next(self._received) % 2**32).to_bytes(4)
        data, mac = self._open(token[:-_TRAILER_BYTES])
        is_next = token[-_TRAILER_BYTES:] == _VERSION + number
        if not (hmac.compare_digest(mac, _mac(self._peers_key, number, data)) and is_next):
            raise SaslFailure("DIGEST-MD5: a packet was changed or repeated on its way")
        return data

    def _seal(self, data: bytes, mac: bytes) -> bytes:
        return data + mac

    def _open(self, sealed: bytes) -> tuple[bytes, bytes]:
        return sealed[:-_MAC_BYTES], sealed[-_MAC_BYTES:]


def _mac(key: bytes, number: bytes, data: bytes) -> bytes:
    return hmac.digest(key, number + data, "md5")[:_MAC_BYTES]


class Privacy(Integrity):
    """Also encrypts each message. The cipher's state runs on from one message to the next."""

    def __init__(self, session: bytes, cipher: str, *, is_client: bool) -> None:
        # This library is loaded only now, so that an agent whose master does not encrypt starts no slower.
        from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4, TripleDES
        from cryptography.hazmat.primitives.ciphers import Cipher, modes

        super().__init__(session, is_client=is_client)
        own, peers = (
            Cipher(TripleDES(_des_keys(key)), modes.CBC(key[8:])) if cipher == "3des" else Cipher(ARC4(key), None)
            for key in (_key(session, f"H(A1) to {each} sealing") for each in _directions(is_client))
        )
        self._encryptor, self._decryptor = own.encryptor(), peers.decryptor()
        self._is_padded = cipher == "3des"

    def _seal(self, data: bytes, mac: bytes) -> bytes:
        padding = _DES_BLOCK - (len(data) + _MAC_BYTES) % _DES_BLOCK if self._is_padded else 0
        return self._encryptor.update(data + bytes([padding]) * padding + mac)

    def _open(self, sealed: bytes) -> tuple[bytes, bytes]:
        data, mac = super()._open(self._decryptor.update(sealed))
        if not self._is_padded:
            return data, mac
        padding = int.from_bytes(data[-1:])
        # Bad padding fails as a bad signature does, so that the error tells nothing about the plain text.
        is_valid = padding and not len(sealed) % _DES_BLOCK and data.endswith(bytes([padding]) * padding)
        return (data[:-padding], mac) if is_valid else (data, b"")


def _des_keys(key: bytes) -> bytes:
    """Spreads 14 bytes over two DES keys, which have seven bits in each byte. The third key is the first again."""
    bits = int.from_bytes(key[:14])
    both = bytes((bits >> shift & 0x7F) << 1 for shift in range(105, -1, -7))
    return both + both[:8]
