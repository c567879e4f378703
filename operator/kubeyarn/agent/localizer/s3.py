"""Reads local resources from S3, with the settings of Hadoop's S3A."""

import functools
import os
import posixpath
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import IO, Any

from obstore.store import S3Store

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.localizer.sources import streamed
from kubeyarn.hadoop.proto.records_pb2 import LocalResource

CHUNK = 2**20
_REGION = re.compile(r"[.-]([a-z]{2}(?:-[a-z]+)+-[0-9]+)\.(?:vpce\.)?amazonaws\.com")
_OPTIONS = {
    "access.key": "access_key_id",
    "secret.key": "secret_access_key",
    "session.token": "session_token",
    "endpoint.region": "region",
}


class S3:
    """An object or a folder in S3. A folder is only a prefix, so its `changed_at` is None."""

    def __init__(self, store: S3Store, key: str, changed_at: int | None) -> None:
        self._store, self._key, self.changed_at = store, key, changed_at

    def children(self) -> Iterator[tuple[str, "S3"]] | None:
        if self.changed_at is not None:
            return None
        listing = self._store.list_with_delimiter(self._key)
        found = (
            [(each["path"], 0) for each in listing["objects"]],
            [(each, None) for each in listing["common_prefixes"]],
        )
        if not any(found):
            raise FileNotFoundError("there is no such object, and none below it")
        # A folder that S3A has made is also an empty object, under its own name.
        below = ((key, time) for part in found for key, time in part if key != self._key)
        return ((posixpath.basename(key), S3(self._store, key, time)) for key, time in below)

    def open(self) -> IO[bytes]:
        return streamed(self._store.get(self._key).stream(min_chunk_size=CHUNK))


def source(url: LocalResource.Url, configuration: Configuration) -> S3:
    """Finds the object at a URL. If there is none, the URL is taken for a folder."""
    store, key = _store(url.host, configuration), url.file.strip("/")
    try:
        return S3(store, key, int(store.head(key)["last_modified"].timestamp()) * 1000)
    except FileNotFoundError:
        return S3(store, key, None)


@functools.cache
def _store(bucket: str, configuration: Configuration) -> S3Store:
    """Makes the client for a bucket. As in S3A, a setting for that bucket overrides the general one."""

    def setting(name: str, default: str = "") -> str:
        properties = configuration.file_systems
        return properties.get(f"fs.s3a.bucket.{bucket}.{name}", properties.get(f"fs.s3a.{name}", default))

    options: dict[str, Any] = {option: setting(name) for name, option in _OPTIONS.items() if setting(name)}
    if "AnonymousAWSCredentialsProvider" in setting("aws.credentials.provider"):
        options["skip_signature"] = True
    if endpoint := setting("endpoint"):
        scheme, _, host = endpoint.rstrip("/").rpartition("://")
        if (found := _REGION.search(host)) and "AWS_REGION" not in os.environ:
            options.setdefault("region", found[1])
        scheme = scheme or ("http" if setting("connection.ssl.enabled").lower() == "false" else "https")
        is_by_host = options["virtual_hosted_style_request"] = setting("path.style.access").lower() != "true"
        options["endpoint"] = f"{scheme}://{f'{bucket}.' if is_by_host else ''}{host}"
    return S3Store(
        bucket,
        client_options={"allow_http": True, "timeout": timedelta(days=1), "read_timeout": timedelta(minutes=2)},
        **options,
    )
