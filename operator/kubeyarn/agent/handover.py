"""Uploads each map output to the node's shuffle server as soon as it is complete, so that the pod can be removed."""

import http
import logging
import os
import re
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from kubeyarn.agent import put
from kubeyarn.agent.untrusted import open_in
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import shuffle
from kubeyarn.hadoop.proto.own_pb2 import ShuffleServer

log = logging.getLogger(__name__)

PAUSE_SECONDS, FAILING_PAUSE_SECONDS, CALL_SECONDS = 0.2, 2, 30
# Once the process has ended, an unreachable server is tried for this long. MapReduce kills a task that is done and
# still there after 60 s.
PATIENCE_SECONDS = 45


class Handover(threading.Thread):
    """A thread that polls the container's local directory for map outputs. `failure` says why one was not taken."""

    def __init__(self, local_dir: Path, server: ShuffleServer, application: ApplicationId, secret: bytes) -> None:
        super().__init__(daemon=True)
        self.failure = ""
        # The folder stays open, so that no link that `main` puts in its place can lead elsewhere.
        self._folder = os.open(local_dir, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        self._server = server
        self._path = f"/applications/{application}"
        self._secret = secret
        self._is_open = False
        self._done: set[str] = set()
        self._ended = threading.Event()

    def finish(self) -> None:
        """Says that the process has ended. The thread uploads what is left, and then exits."""
        self._ended.set()

    def run(self) -> None:
        while not self._ended.wait(FAILING_PAUSE_SECONDS if self.failure else PAUSE_SECONDS):
            self._round()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._round() and time.monotonic() < deadline:
            time.sleep(PAUSE_SECONDS)
        os.close(self._folder)

    def _round(self) -> bool:
        """Uploads the outputs that are new, and says whether nothing is left to try again."""
        waiting: list[str] = []
        try:
            with ExitStack() as stack:
                outputs = open_in(stack, self._folder, shuffle.OUTPUTS, os.O_DIRECTORY)
                names = [] if outputs is None else os.listdir(outputs)  # noqa: PTH208 (pathlib takes no descriptor)
                waiting = [name for name in set(names) - self._done if re.fullmatch(shuffle.MAP_NAME, name, re.ASCII)]
                if not self._is_open:
                    self._put("", len(self._secret), [self._secret])
                    self._is_open = True
                for name in waiting:
                    self._hand_over(outputs or -1, name)
        except put.FAILURES as error:
            self._is_open, failure = False, str(error) or repr(error)
            # A full server is not waited for. It gains space only when another application ends, and MapReduce can run
            # the map elsewhere.
            is_full = isinstance(error, put.Refused) and error.status == http.HTTPStatus.INSUFFICIENT_STORAGE
            if waiting and failure != self.failure:
                self.failure = failure
                log.warning("The shuffle server does not take the map output: %s", failure)
            return is_full or not waiting
        self.failure = ""
        return True

    def _hand_over(self, outputs: int, name: str) -> None:
        """Uploads one map's output, unless the map is still writing it."""
        with ExitStack() as stack:
            if (folder := open_in(stack, outputs, name, os.O_DIRECTORY)) is None:
                return
            index, data = (open_in(stack, folder, each) for each in (shuffle.INDEX, shuffle.DATA))
            if index is None or data is None:
                return
            entries = os.pread(index, min(os.fstat(index).st_size, shuffle.MAX_INDEX_BYTES), 0)
            # A map that merges its spills writes the index before it has flushed the data.
            if (length := shuffle.data_length(entries)) is None or os.fstat(data).st_size < length:
                return
            preamble = shuffle.preamble(entries)
            self._put(f"/{name}", len(preamble) + length, chain([preamble], put.chunks(data, 0, length)))
        self._done.add(name)

    def _put(self, path: str, length: int, body: Iterable[bytes]) -> None:
        put.put(self._server.address, self._server.upload_token, self._path + path, body, CALL_SECONDS, length)
