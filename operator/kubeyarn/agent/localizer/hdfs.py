"""Reads local resources from HDFS, as the HADOOP_USER_NAME of this process."""

import functools
import posixpath
from collections.abc import Iterator
from typing import IO

from hdfs_native import Client, FileStatus

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.localizer.sources import host_of, streamed
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto.records_pb2 import LocalResource

DEFAULT_PORT = 8020
_TIMEOUTS = {
    # These retries take about a minute, which outlasts a failover. The default takes longer than a master has to
    # register.
    "dfs.client.failover.max.attempts": "10",
    "dfs.client.failover.sleep.max.millis": "8000",
    # The library forgets a dead DataNode at each block, so the default would cost a minute for each.
    "dfs.client.socket-timeout": "15000",
}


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


def source(url: LocalResource.Url, configuration: Configuration) -> Hdfs:
    """Finds the file at a URL, whose host may be a NameNode or a nameservice."""
    properties, authority = configuration.file_systems, host_of(url)
    # Hadoop's FileContext, which MapReduce uses, gives even a nameservice the default port.
    may_be_nameservice = url.port <= 0 or url.port == DEFAULT_PORT
    if url.host and may_be_nameservice:
        single_namenode = properties.get(f"dfs.namenode.rpc-address.{url.host}", site.address(url.host, DEFAULT_PORT))
        authority = url.host if f"dfs.ha.namenodes.{url.host}" in properties else single_namenode
    client = _client(f"hdfs://{authority}" if authority else None, configuration)
    try:
        return Hdfs(client, client.get_file_info(url.file))
    except OSError as error:
        if not may_be_nameservice or configuration.folder or type(error) is not OSError:
            raise
        raise OSError(f"{error}. If that is a nameservice, mount hdfs-site.xml at HADOOP_CONF_DIR") from error


@functools.cache
def _client(url: str | None, configuration: Configuration) -> Client:
    # The client gets the properties and not the folder, where it would follow links as the agent and not as `main`.
    return Client(url, _TIMEOUTS | configuration.file_systems, config_dir="/dev/null")
