"""The Hadoop configuration that the pod template mounts, and the folder that a container gets in its place."""

import os
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element

from kubeyarn.agent.mounted import Mounted
from kubeyarn.hadoop.conf import redirect, site, site_files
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

    def write(self, target: Path, addresses: Addresses, *, has_host_network: bool) -> None:
        """Links to the user's files, and copies of those that named their old cluster."""
        names = (Mounted(self.mounts, self.folder).names() if self.folder else None) or []
        ours = site.yarn_site(addresses) | (site.BLACKLISTING_BY_NODE if has_host_network else {})
        sites = redirect.redirected(list(filter(self._has, names)), self._parse, ours)
        for name in set(names) - sites.keys():
            (target / name).symlink_to(Path(self.folder or "", name))
        for name, each in sites.items():
            each.write(target / name)

    def _has(self, name: str) -> bool:
        return self.folder is not None and Mounted.has(self.mounts, self.folder / name)

    def _parse(self, name: str) -> Element:
        return site_files.parse(Path(self.folder or "", name), lambda path: Mounted(self.mounts, path).open())

    def _read(self, name: str) -> dict[str, str]:
        return site_files.properties(self._parse(name)) if self._has(name) else {}
