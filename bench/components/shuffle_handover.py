"""Times handing a map's output to the node's shuffle server and fetching it, against the fetch alone."""

import base64
import hmac
import http.client
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import closing
from pathlib import Path

from kubeyarn.agent.handover import Handover
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import shuffle
from kubeyarn.hadoop.proto.own_pb2 import ShuffleServer

TARGET = 8.0
MEGABYTES, ROUNDS = 256, 5
_APPLICATION, _KEY, _SECRET = ApplicationId(1, 1), b"key", b"secret"


def _fetch(port: int, name: str) -> float:
    began, target = time.monotonic(), f"/mapOutput?job=job_1_0001&reduce=0&map={name}"
    url_hash = base64.b64encode(hmac.digest(_SECRET, f"{port}{target}".encode(), "sha1")).decode()
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", target, headers={"UrlHash": url_hash, "name": "mapreduce", "version": "1.0.0"})
        answer = connection.getresponse()
        if sum(map(len, iter(lambda: answer.read(2**20), b""))) < MEGABYTES * 2**20:
            raise SystemExit(f"the shuffle server answered {answer.status}")
    return time.monotonic() - began


def _round(local: Path, server: ShuffleServer, name: str) -> tuple[float, float]:
    (folder := local / shuffle.OUTPUTS / name).mkdir(parents=True)
    (folder / shuffle.DATA).write_bytes(os.urandom(2**20) * MEGABYTES)
    entry = shuffle.ENTRY.pack(0, MEGABYTES * 2**20, MEGABYTES * 2**20)
    (folder / shuffle.INDEX).write_bytes(entry + shuffle.COUNT.pack(zlib.crc32(entry)))
    handover, began = Handover(local, server, _APPLICATION, _SECRET), time.monotonic()
    handover.finish()
    handover.run()
    handed = time.monotonic() - began
    return handed + _fetch(server.address.port, name), _fetch(server.address.port, name)


def measure() -> tuple[float, float]:
    """Gives the median seconds of both sides. The first round only warms up."""
    with socket.create_server(("127.0.0.1", 0)) as free, socket.create_server(("127.0.0.1", 0)) as mute:
        port, tracker = free.getsockname()[1], mute.getsockname()[1]
    server = ShuffleServer(
        address={"host": "127.0.0.1", "port": port}, upload_token=shuffle.upload_token(_KEY, _APPLICATION)
    )
    with tempfile.TemporaryDirectory() as top:
        (maps := Path(top, "maps")).mkdir()
        Path(top, "key").write_bytes(_KEY)
        flags = f"--tracker=127.0.0.1:{tracker}", "--address=127.0.0.1", f"--port={port}", f"--folder={maps}"
        command = [sys.executable, "-m", "kubeyarn.shuffle", *flags, "--megabytes=100000", f"--keys={top}"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                rounds = [_round(Path(top, str(number)), server, f"map{number}") for number in range(ROUNDS + 1)]
            finally:
                process.terminate()
    ours, baseline = map(statistics.median, zip(*rounds[1:], strict=True))
    return ours, baseline
