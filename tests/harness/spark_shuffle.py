"""What a Spark executor writes, and just enough of its client to register and to fetch."""

import ctypes
import itertools
import socket
import struct

from kubeyarn.agent.spark_shuffle import wire
from kubeyarn.agent.spark_shuffle.wire import Frame, Reader, Rpc


def path_of(folder, name):
    code = 0
    for letter in name:
        code = ctypes.c_int32(31 * code + ord(letter)).value
    (subfolder := folder / f"{abs(code) % 64:02x}").mkdir(parents=True, exist_ok=True)
    return subfolder / name


def write_map(folder, shuffle, map_id, *partitions):
    offsets = [0, *itertools.accumulate(map(len, partitions))]
    path_of(folder, f"shuffle_{shuffle}_{map_id}_0.index").write_bytes(struct.pack(f">{len(offsets)}q", *offsets))
    path_of(folder, f"shuffle_{shuffle}_{map_id}_0.data").write_bytes(b"".join(partitions))
    path_of(folder, f"shuffle_{shuffle}_{map_id}_0.checksum.ADLER32").touch()


class Refused(Exception):
    """The service answered with a failure."""


class Client:
    def __init__(self, host, port, application):
        self.socket, self._application = socket.create_connection((host, port), 30), str(application)
        self.answers = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.answers.close()
        self.socket.close()

    def exchange(self, kind, request, more=b""):
        """`request` is what the answer repeats."""
        self.socket.sendall(wire.frame(kind, request + more))
        return self.answer(len(request))

    def answer(self, repeated):
        answer = self.answers.read(int.from_bytes(self.answers.read(8)) - 8)
        if answer[0] in (Frame.RPC_FAILURE, Frame.CHUNK_FAILURE):
            raise Refused(Reader(answer[1 + repeated :]).text())
        return answer[1 + repeated :]

    def call(self, kind, fields):
        body = bytes([kind]) + wire.text(self._application) + fields
        return self.exchange(Frame.RPC_REQUEST, bytes(8), wire.field(body))[4:]

    def register(self, executor, folder):
        self.call(Rpc.REGISTER_EXECUTOR, wire.text(executor) + wire.texts([str(folder)]) + wire.int32(64))

    def open(self, executor, *blocks):
        return self.call(Rpc.OPEN_BLOCKS, wire.text(executor) + wire.texts(blocks))[1:9]

    def fetch(self, executor, block):
        return self.exchange(Frame.CHUNK_REQUEST, self.open(executor, block) + wire.int32(0))

    def remove(self, executor, *names):
        return int.from_bytes(self.call(Rpc.REMOVE_BLOCKS, wire.text(executor) + wire.texts(names))[1:])
