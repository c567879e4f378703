"""Rewrites a YARN cluster's site files, so that nothing in them leads a client to that cluster any more."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from kubeyarn.hadoop.conf import site, site_files, timeline_site
from kubeyarn.hadoop.errors import Misconfigured

# Settings that begin like this describe the old cluster, and are dropped.
_ELSEWHERE = (
    "yarn.resourcemanager.",
    "yarn.client.failover",
    "yarn.federation.",
    "yarn.http.policy",
    "yarn.log-aggregation.",
    "yarn.nodemanager.remote-app-log-dir",
    "yarn.router.",
    "yarn.sharedcache.",
    timeline_site.PREFIX,
    "yarn.web-proxy.",
    *site.BLACKLISTING,
)
_OLD_HOST = re.compile(r"\$\{(yarn\.(?:resourcemanager|timeline-service)\.hostname[^}$ ]*)\}")


class Site(NamedTuple):
    """The properties of one site file, and the names of those that are final."""

    properties: dict[str, str]
    final: set[str]

    def write(self, path: Path) -> None:
        site_files.write(path, self.properties, self.final)


def redirected(
    names: Collection[str], parse: Callable[[str], Element], ours: Mapping[str, str], defaults: Mapping[str, str]
) -> dict[str, Site]:
    """Gives the files that have to change, by name.

    yarn-site.xml is always one of them. It gets our settings, and those of the `defaults` that no file has.
    """
    trees = {site.YARN_SITE: parse(site.YARN_SITE) if site.YARN_SITE in names else Element("configuration")}
    for name in sorted(each for each in names if each.endswith("-site.xml") and each != site.YARN_SITE):
        with suppress(Misconfigured):  # The file may be another program's, and is left for that to judge.
            trees[name] = parse(name)
    theirs = {name: site_files.properties(tree) for name, tree in trees.items()}
    known = {key: value for each in reversed(theirs.values()) for key, value in each.items()}

    def old_host(found: re.Match[str]) -> str:
        """Fills in the old host's name, since services that still run there, such as a NameNode, may use it."""
        return site_files.expanded(found[0], known).strip()

    def still_applies(key: str) -> bool:
        # Clients name the principal as their tokens' renewer, so it stays unless the operator has its own.
        # Then the old principal's pattern is dropped too, since the operator's might not match it.
        if key.startswith(site.PRINCIPAL):
            return site.PRINCIPAL not in ours
        return timeline_site.stays(key, ours) or not key.startswith(_ELSEWHERE)

    sites = {}
    for name, properties in theirs.items():
        kept = {
            key: timeline_site.adapted(key, _OLD_HOST.sub(old_host, value))
            for key, value in properties.items()
            if still_applies(key)
        }
        if kept != properties or name == site.YARN_SITE:
            sites[name] = Site(kept, site_files.finals(trees[name]))
    sites[site.YARN_SITE].properties.update({key: defaults[key] for key in defaults.keys() - known.keys()}, **ours)
    sites[site.YARN_SITE].properties.update(timeline_site.sign_in({**defaults, **known}, ours))
    # Unless these are final, MapReduce's own defaults could be read later and override them.
    sites[site.YARN_SITE].final.update(site.BLACKLISTING)
    return sites
