"""Reads the Hadoop configuration that the pod template mounts, and writes the one that the container gets instead."""

import os
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element

from kubeyarn.agent.mounted import Mounted
from kubeyarn.hadoop.conf import redirect, site, site_files, timeline_site
from kubeyarn.hadoop.proto.own_pb2 import Addresses


class Configuration:
    """The Hadoop configuration of `main`, as far as the agent can see it."""

    def __init__(self, mounts: Path, folder: Path | None) -> None:
        """`folder` is `main`'s HADOOP_CONF_DIR. The agent sees it only if it is on a volume, and not in the image."""
        self.mounts = mounts.resolve()
        self.folder = folder if folder and Mounted.has(self.mounts, folder) else None

    @cached_property
    def file_systems(self) -> dict[str, str]:
        """The properties of core-site.xml and hdfs-site.xml, with their variables filled in.

        Of the environment, only the clouds' variables are used, because the agent shares no others with `main`.
        """
        found = self._read("core-site.xml") | self._read("hdfs-site.xml")
        known = found | {
            f"env.{name}": value for name, value in os.environ.items() if name.startswith(("AWS_", "AZURE_"))
        }
        return {name: site_files.expanded(value, known).strip() for name, value in found.items()}

    def yarn_property(self, name: str) -> str:
        """Gives a property of yarn-site.xml, or "" if that has none."""
        found = self._read("yarn-site.xml")
        return site_files.expanded(found.get(name, ""), found).strip()

    def write(self, target: Path, addresses: Addresses, *, are_hosts_nodes: bool) -> None:
        """Fills `target` with links to the user's files, and rewritten copies of those that name their old cluster."""
        names = (Mounted(self.mounts, self.folder).names() if self.folder else None) or []
        ours = site.yarn_site(addresses) | timeline_site.properties(addresses)
        ours |= site.BLACKLISTING_BY_NODE if are_hosts_nodes else {}
        sites = redirect.redirected(list(filter(self._has, names)), self._parse, ours, site.defaults(addresses))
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
