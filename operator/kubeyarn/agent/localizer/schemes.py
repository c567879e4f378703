"""Opens the URL of a local resource. Each file system's library is loaded only when it is needed."""

from pathlib import Path

from kubeyarn.agent.localizer import viewfs
from kubeyarn.agent.localizer.sources import Access, Source, Web
from kubeyarn.agent.mounted import Mounted
from kubeyarn.hadoop.proto.records_pb2 import LocalResource

_OBJECT_STORES = "s3a", "s3", "gs", "abfss", "abfs"


def source_of(resource: LocalResource, access: Access) -> Source:
    url, configuration = resource.resource, access.configuration
    if url.scheme == "viewfs":
        url = viewfs.resolved(url, configuration.file_systems)
    if url.scheme in ("", "file"):
        return Mounted(configuration.mounts, Path("/", url.file))
    if url.scheme in ("http", "https"):
        return Web(url)
    if url.scheme == "hdfs":
        from kubeyarn.agent.localizer import hdfs

        return hdfs.source(url, access)
    if url.scheme in _OBJECT_STORES:
        from kubeyarn.agent.localizer import object_stores, objects

        store = object_stores.store_of(url.scheme, url.user_info, url.host, configuration)
        return objects.source(store, url.file, resource.timestamp)
    others = ", ".join(_OBJECT_STORES)
    raise ValueError(f"the scheme {url.scheme} is not supported; use hdfs, viewfs, {others}, http, https or file")
