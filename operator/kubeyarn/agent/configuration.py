"""The Hadoop configuration that the pod template mounts, and the folder that a container gets in its place."""

import os
from functools import cached_property
from pathlib import Path

from kubeyarn.agent.mounted import Mounted
from kubeyarn.hadoop import site, site_files
from kubeyarn.hadoop.proto.own_pb2 import Addresses


class Configuration:
    def __init__(self, mounts: Path, folder: Path | None) -> None:
        """`folder` is `main`'s HADOOP_CONF_DIR. One that is in the image cannot be seen from here."""
        self.mounts = mounts.resolve()
        self.folder = folder if folder and Mounted.has(self.mounts, folder) else None

    @cached_property
    def file_systems(self) -> dict[str, str]:
        """Of the variables that Hadoop would fill in, only those of AWS are the agent's too."""
        found = self._read("core-site.xml") | self._read("hdfs-site.xml")
        known = found | {f"env.{name}": value for name, value in os.environ.items() if name.startswith("AWS_")}
        return {name: site_files.expanded(value, known).strip() for name, value in found.items()}

    def write(self, target: Path, addresses: Addresses) -> None:
        """Links to the user's files, and a yarn-site.xml that names the operator."""
        names = Mounted(self.mounts, self.folder).names() if self.folder else None
        for name in set(names or ()) - {site.YARN_SITE}:
            (target / name).symlink_to(Path(self.folder or "", name))
        site_files.write(
            target / site.YARN_SITE, site.redirected(self._read(site.YARN_SITE), site.yarn_site(addresses))
        )

    def _read(self, name: str) -> dict[str, str]:
        if self.folder is None or not Mounted.has(self.mounts, path := self.folder / name):
            return {}
        return site_files.properties(site_files.parse(path, Mounted(self.mounts, path).open()))
