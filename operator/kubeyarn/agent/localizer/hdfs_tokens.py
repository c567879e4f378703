"""Gives the HDFS library the launch context's delegation tokens, in the form in which it looks for them."""

import os
import threading
import time
from contextlib import suppress

from kubeyarn.agent.localizer.sources import Access
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.hosts import ips_of
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import delegation, kms
from kubeyarn.hadoop.security.kms import KmsAddress
from kubeyarn.hadoop.security.tokens import Credentials

# The library passes over a token that has less than this long to live.
LEAST_SECONDS = 60


def services_of(host: str, port: int) -> list[str]:
    """Lists the names that a token for this address may have. By default, Hadoop's clients use the IP address."""
    names = [host, host.lower()]
    with suppress(OSError):
        names += ips_of(host)
    return [site.address(name, port) for name in names]


def find(credentials: Credentials, kind: str, services: list[str]) -> Token | None:
    """Gives the token for one of these services. If there are several, it is the one that lives longest."""
    found = (each for each in credentials.tokens.values() if each.kind == kind and each.service in services)
    return max(found, key=lambda token: delegation.identifier_of(token).max_date, default=None)


def key_servers(access: Access, names: list[str]) -> list[tuple[KmsAddress, Token]]:
    """Gives the KMSs that may have the keys of the HDFS with these names, each with its token.

    The library does not ask the NameNode which that is. Hadoop's client has done so, and may have noted it in a secret.
    """
    credentials, servers = access.credentials, []
    if not (own := [each.service for each in credentials.tokens.values() if each.kind == delegation.KMS_KIND]):
        return []
    noted = (credentials.secrets.get(f"dfs-kms-hdfs://{each}".encode(), b"").decode() for each in names)
    uris = [*noted, access.configuration.file_systems.get(kms.PROPERTY, ""), *own]
    for uri in dict.fromkeys(each for each in uris if each.startswith("kms://")):
        address = KmsAddress.parse(uri)
        services = [uri, *(each for host in address.hosts for each in services_of(host.strip("[]"), address.port))]
        if token := find(credentials, delegation.KMS_KIND, services):
            servers.append((address, token))
    return servers


class TokenFile:
    """The file that HADOOP_TOKEN_FILE_LOCATION names. It is only in memory, and the library reads it at each login."""

    def __init__(self) -> None:
        self._offered = Credentials()
        self._lock = threading.Lock()
        self._descriptor = os.memfd_create("tokens")
        os.write(self._descriptor, bytes(self._offered))
        os.environ["HADOOP_TOKEN_FILE_LOCATION"] = f"/proc/self/fd/{self._descriptor}"

    def offer(self, token: Token, service: str) -> None:
        """Adds a copy of the token under the service name that the library dials."""
        if delegation.identifier_of(token).max_date / 1000 < time.time() + LEAST_SECONDS:
            raise PermissionError(f"the launch context's token for {token.service} has reached the end of its life")
        with self._lock, os.fdopen(os.memfd_create("tokens"), "wb", buffering=0) as file:
            copy = Token(identifier=token.identifier, password=token.password, kind=token.kind, service=service)
            self._offered.tokens[service.encode()] = copy
            file.write(bytes(self._offered))
            os.dup2(file.fileno(), self._descriptor)  # A login that is under way sees the old file or the new, whole.
