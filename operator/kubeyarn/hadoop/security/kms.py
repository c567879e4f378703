"""Reads the address of Hadoop's Key Management Server, which holds the keys of HDFS's encryption zones."""

import re
from dataclasses import dataclass
from typing import Self

from kubeyarn.hadoop.errors import Misconfigured

PROPERTY = "hadoop.security.key.provider.path"
_HOST = r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])"
_URI = re.compile(rf"kms://(https?)@({_HOST}(?:;{_HOST})*)(?::([0-9]{{1,5}}))?((?:/[\w.~-]+)*)/?", re.ASCII)


@dataclass(frozen=True)
class KmsAddress:
    """A KMS, which may have several hosts that share its keys and its tokens."""

    scheme: str
    hosts: tuple[str, ...]
    port: int
    path: str

    @classmethod
    def parse(cls, uri: str) -> Self:
        if not (found := _URI.fullmatch(uri.strip())) or int(found[3] or 0) >= 2**16:
            raise Misconfigured(f"{uri[:300]!r} is not a KMS's address, such as kms://https@HOST1;HOST2:9600/kms")
        port = int(found[3] or (443 if found[1] == "https" else 80))
        return cls(found[1], tuple(found[2].lower().split(";")), port, found[4])

    def url(self, host: str) -> str:
        return f"{self.scheme}://{host}:{self.port}{self.path}"
