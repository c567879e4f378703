import io
import tarfile
import zipfile
from dataclasses import replace

import pytest

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.localizer.fetch import fetch
from kubeyarn.client import LocalResource


class Pod:
    """`main` sees the folder `mounts` as its root. The agent also has a token, outside it."""

    def __init__(self, folder):
        self.folder, self.mounts, self.cache = folder, folder / "mounts", folder / "cache"
        self.shared = self.mounts / "shared"
        self.shared.mkdir(parents=True)
        (folder / "token").write_text("secret")

    def resource(self, name, kind="FILE", pattern=None):
        return replace(LocalResource.of(self.shared / name, kind, pattern), url=f"file:///shared/{name}")

    def fetch(self, resource):
        message = resource.to_message()
        target = self.cache / message.resource.file.rpartition("/")[2]
        fetch(message, target, Configuration(self.mounts, None))
        return target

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
