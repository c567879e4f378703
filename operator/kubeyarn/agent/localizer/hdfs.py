"""Reads local resources from HDFS, with the launch context's tokens, or else as this process's HADOOP_USER_NAME."""

import functools
import posixpath
import threading
from collections.abc import Iterator
from typing import IO
from urllib.parse import urlsplit

from hdfs_native import Client, FileStatus

from kubeyarn.agent.localizer import hdfs_tokens
from kubeyarn.agent.localizer.sources import Access, host_of, streamed
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto.records_pb2 import LocalResource
from kubeyarn.hadoop.security import delegation, kms

DEFAULT_PORT = 8020
_TIMEOUTS = {
    # These retries take about a minute, which outlasts a failover. The default takes longer than a master has to
    # register.
    "dfs.client.failover.max.attempts": "10",
    "dfs.client.failover.sleep.max.millis": "8000",
    # The library forgets a dead DataNode at each block, so the default would cost a minute for each.
    "dfs.client.socket-timeout": "15000",
}
# A token shows that HDFS is secure, even if the configuration is in the image, where the agent cannot see it.
_SECURE = {site.AUTHENTICATION: "kerberos", "dfs.data.transfer.protection": "authentication,integrity,privacy"}
_FALLS_BACK = "ipc.client.fallback-to-simple-auth-allowed"
_NO_TOKEN = "the launch context has no token for this HDFS"
_TOKEN_FILE, _CONNECTING = hdfs_tokens.TokenFile(), threading.Lock()


class Hdfs:
    """A file or a folder on HDFS."""

    def __init__(self, client: Client, status: FileStatus) -> None:
        self._client, self._status = client, status

    @property
    def changed_at(self) -> int:
        return self._status.modification_time

    def children(self) -> Iterator[tuple[str, "Hdfs"]] | None:
        if not self._status.isdir:
            return None
        found = self._client.list_status(self._status.path)
        return ((posixpath.basename(each.path), Hdfs(self._client, each)) for each in found)

    def open(self) -> IO[bytes]:
        """Reads the file as one stream, since each separate read would try a replica that has failed again."""
        return streamed(self._client.read(self._status.path))


def source(url: LocalResource.Url, access: Access) -> Hdfs:
    """Finds the file at a URL, whose host may be a NameNode or a nameservice."""
    configuration = access.configuration
    properties, authority = configuration.file_systems, host_of(url)
    # Hadoop's FileContext, which MapReduce uses, gives even a nameservice the default port.
    may_be_nameservice = url.port <= 0 or url.port == DEFAULT_PORT
    if url.host and may_be_nameservice:
        single_namenode = properties.get(f"dfs.namenode.rpc-address.{url.host}", site.address(url.host, DEFAULT_PORT))
        authority = url.host if f"dfs.ha.namenodes.{url.host}" in properties else single_namenode
    with _CONNECTING:
        client = _client(authority or urlsplit(properties.get("fs.defaultFS", "")).netloc, url.host, access)
    try:
        return Hdfs(client, client.get_file_info(url.file))
    except OSError as error:
        # The library does not pass on why a NameNode has ended the connection.
        if "listener disconnected" in str(error) and not access.credentials.find(delegation.HDFS_KIND):
            raise OSError(f"{error}. A NameNode with Kerberos does that, since {_NO_TOKEN}") from error
        if not may_be_nameservice or configuration.folder or type(error) is not OSError:
            raise
        raise OSError(f"{error}. If that is a nameservice, mount hdfs-site.xml at HADOOP_CONF_DIR") from error


@functools.cache
def _client(authority: str, name: str, access: Access) -> Client:
    """`authority` is what is dialled, and `name` is the host in the URL, which may be a nameservice."""
    properties = _TIMEOUTS | access.configuration.file_systems
    if authority and _offer_token(authority, name, access):
        properties |= {} if access.configuration.folder else _SECURE
        properties |= _relayed_kms(authority, name, access)
    elif properties.get(site.AUTHENTICATION, "simple").lower() != "simple":
        if properties.get(_FALLS_BACK, "").lower() != "true":
            raise PermissionError(f"{site.AUTHENTICATION} is kerberos, and {_NO_TOKEN}")
        properties[site.AUTHENTICATION] = "simple"
    # The client gets the properties and not the folder, where it would follow links as the agent and not as `main`.
    return Client(f"hdfs://{authority}" if authority else None, properties, config_dir="/dev/null")


def _offer_token(authority: str, name: str, access: Access) -> bool:
    """Gives the library the launch context's token for this HDFS, and says whether there is one."""
    if access.credentials.find(delegation.HDFS_KIND) is None:
        return False
    services, parts = [delegation.NAMESERVICE + each for each in (authority, name)], urlsplit(f"//{authority}")
    dialled = services[0]
    if f"dfs.ha.namenodes.{authority}" not in access.configuration.file_systems:
        dialled = authority
        services += hdfs_tokens.services_of(parts.hostname or "", parts.port or DEFAULT_PORT)
    if token := hdfs_tokens.find(access.credentials, delegation.HDFS_KIND, services):
        _TOKEN_FILE.offer(token, dialled)
    return token is not None


def _relayed_kms(authority: str, name: str, access: Access) -> dict[str, str]:
    """Gives the property that leads the library to the KMS of this HDFS, if the launch context has a token for that."""
    if not (servers := hdfs_tokens.key_servers(access, [authority, name, site.address(name, DEFAULT_PORT)])):
        return {}
    from kubeyarn.agent.localizer import kms_relay

    return {kms.PROPERTY: kms_relay.start(servers, access.kms_authority)}
