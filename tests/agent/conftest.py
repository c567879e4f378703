import io
import itertools
import subprocess
import sys
import tarfile
import zipfile
from dataclasses import replace

import pytest

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.localizer.fetch import fetch
from kubeyarn.agent.localizer.sources import Access
from kubeyarn.client import Credentials, LocalResource
from kubeyarn.hadoop.proto.own_pb2 import Fetches


class Pod:
    """`main` sees the folder `mounts` as its root. The agent also has a token, outside it."""

    def __init__(self, folder):
        self.folder, self.mounts, self.cache = folder, folder / "mounts", folder / "cache"
        self.shared = self.mounts / "shared"
        self._numbers = itertools.count()
        self.shared.mkdir(parents=True)
        (folder / "token").write_text("secret")

    def resource(self, name, kind="FILE", pattern=None):
        return replace(LocalResource.of(self.shared / name, kind, pattern), url=f"file:///shared/{name}")

    def fetch(self, resource):
        message = resource.to_message()
        target = self.cache / message.resource.file.rpartition("/")[2]
        fetch(message, target, Access(Configuration(self.mounts, None), Credentials()))
        return target

    def run_localizer(self, resource, *limits):
        """Fetches it as `it` in a process, as an agent does. `limits` are prlimit's."""
        message = resource.to_message()
        target = self.cache / str(next(self._numbers)) / message.resource.file.rpartition("/")[2]
        fetches = Fetches(fetches=[Fetches.Fetch(resource=message, link="it", target=str(target))])
        command = ["prlimit", *limits, sys.executable, "-m", "kubeyarn.agent.localizer.fetch", self.mounts]
        return subprocess.run(command, input=fetches.SerializeToString(), capture_output=True, check=False)

    def tar(self, *entries):
        with tarfile.open(self.shared / "pack.tgz", "w:gz") as archive:
            for name, kind, content in entries:
                entry = tarfile.TarInfo(name)
                entry.type, entry.linkname, entry.size = kind, content, len(content) * (kind == tarfile.REGTYPE)
                archive.addfile(entry, io.BytesIO(content.encode()))
        return self.resource("pack.tgz", "ARCHIVE")

    def zip(self, name, *entries):
        with zipfile.ZipFile(self.shared / name, "w") as archive:
            for entry in entries:
                archive.writestr(entry, entry)
        return self.resource(name, "ARCHIVE")


@pytest.fixture
def pod(tmp_path):
    return Pod(tmp_path)
