"""A shuffle server on loopback, and the two ends of MapReduce that use it."""

import base64
import contextlib
import hmac
import struct
import subprocess
import sys
import zlib

from tests.harness.ports import free_port
from tests.harness.waiting import until
from tests.harness.web_site import call, listens

SECRET = b"the job's secret"
JOB_TOKEN = b"\x02id" + bytes([len(SECRET)]) + SECRET + b"\x00\x00"


def write_map(folder, *partitions):
    folder.mkdir(parents=True)
    offsets = [sum(map(len, partitions[:number])) for number in range(len(partitions))]
    index = b"".join(
        struct.pack(">qqq", at, len(each) + 1, len(each)) for at, each in zip(offsets, partitions, strict=True)
    )
    (folder / "file.out").write_bytes(b"".join(partitions))
    (folder / "file.out.index").write_bytes(index + struct.pack(">q", zlib.crc32(index)))


def signature(text, secret=SECRET, algorithm="sha1"):
    return base64.b64encode(hmac.digest(secret, text.encode(), algorithm)).decode()


class ShuffleServer:
    def __init__(self, folder, tracker_port, keys):
        self.port, self.maps, self.keys = free_port(), folder / "maps", folder / "keys"
        self._tracker_port = tracker_port
        self.maps.mkdir()
        self.keys.mkdir()
        for name, content in keys.items():
            (self.keys / name).write_bytes(content)

    @contextlib.contextmanager
    def running(self, megabytes=10):
        flags = {"tracker": f"127.0.0.1:{self._tracker_port}", "address": "127.0.0.1", "port": self.port}
        flags |= {"folder": self.maps, "megabytes": megabytes, "keys": self.keys}
        command = [sys.executable, "-m", "kubeyarn.shuffle", *(f"--{name}={value}" for name, value in flags.items())]
        with subprocess.Popen(command) as process:
            try:
                until(lambda: listens(self.port), "the shuffle server")
                yield self
            finally:
                process.terminate()

    def call(self, method, target, **options):
        return call(method, f"http://127.0.0.1:{self.port}{target}", **options)

    def fetch(self, application, names, reduce, signed=None, **signing):
        """`signed` is the request that the signature is for, if not this one."""
        target = f"/mapOutput?job={str(application).replace('application', 'job')}&reduce={reduce}&map={names}"
        url_hash = signature(f"{self.port}{signed or target}", **signing)
        answer = self.call("GET", target, headers={"UrlHash": url_hash, "name": "mapreduce", "version": "1.0.0"})
        assert not answer.ok or answer.headers["ReplyHash"] == signature(url_hash, **signing)
        return answer
