"""Opens the URL of a local resource. Each file system's library is loaded only when it is needed."""

from pathlib import Path

from kubeyarn.agent.localizer import viewfs
from kubeyarn.agent.localizer.sources import Access, Source, Web
from kubeyarn.agent.mounted import Mounted
from kubeyarn.hadoop.proto.records_pb2 import LocalResource


def source_of(url: LocalResource.Url, access: Access) -> Source:
    configuration = access.configuration
    if url.scheme == "viewfs":
        url = viewfs.resolved(url, configuration.file_systems)
    if url.scheme in ("", "file"):
        return Mounted(configuration.mounts, Path("/", url.file))
    if url.scheme in ("http", "https"):
        return Web(url)
    if url.scheme == "hdfs":
        from kubeyarn.agent.localizer import hdfs

        return hdfs.source(url, access)
    if url.scheme == "s3a":
        from kubeyarn.agent.localizer import s3

        return s3.source(url, configuration)
    raise ValueError(f"the scheme {url.scheme} is not supported; use hdfs, viewfs, s3a, http, https or file")
