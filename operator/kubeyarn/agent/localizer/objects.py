"""Reads local resources from an object store. object_stores.py makes the client for each kind."""

import posixpath
from collections.abc import Iterator
from typing import IO

from obstore.store import GCSStore, ObjectStore

from kubeyarn.agent.localizer.sources import streamed

CHUNK = 2**20


class Object:
    """An object or a folder. A folder is only a prefix, so its `changed_at` is None."""

    def __init__(self, store: ObjectStore, key: str, changed_at: int | None) -> None:
        self._store, self._key, self.changed_at = store, key, changed_at

    def children(self) -> Iterator[tuple[str, "Object"]] | None:
        if self.changed_at is not None:
            return None
        listing = self._store.list_with_delimiter(self._key)
        found: list[tuple[str, int | None]] = [(each["path"], 0) for each in listing["objects"]]
        found += [(each, None) for each in listing["common_prefixes"]]
        if not found:
            raise FileNotFoundError("there is no such object, and none below it")
        # A folder that Hadoop has made is also an empty object, under its own name.
        return ((posixpath.basename(key), Object(self._store, key, time)) for key, time in found if key != self._key)

    def open(self) -> IO[bytes]:
        return streamed(self._store.get(self._key).stream(min_chunk_size=CHUNK))


def source(store: ObjectStore, path: str, expected_time: int) -> Object:
    """Finds the object at a path. If there is none, the path is taken for a folder."""
    key = path.strip("/")
    try:
        changed_at = int(store.head(key)["last_modified"].timestamp()) * 1000
    except FileNotFoundError:
        return Object(store, key, None)
    # Google's connector has milliseconds, and also counts a change of metadata. Here only a later upload shows.
    return Object(store, key, max(changed_at, expected_time) if isinstance(store, GCSStore) else changed_at)
