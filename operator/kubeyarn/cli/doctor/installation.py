"""Reads how kubeyarn is installed, and checks that its parts run."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Self

import yaml

from kubeyarn.api.model import Json
from kubeyarn.cli.doctor.finding import Finding, failed, ok, warning
from kubeyarn.cli.session import Session
from kubeyarn.kube.client import kinds

_DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"


@dataclass(frozen=True)
class Installation:
    """What the operator's Deployment and its settings say."""

    flags: list[str]
    settings: Json

    @classmethod
    async def find(cls, session: Session, home: str) -> Self | None:
        deployment = await session.client.get(kinds.DEPLOYMENT, home, "kubeyarn")
        if deployment is None or (config := await session.client.get(kinds.CONFIG_MAP, home, "kubeyarn")) is None:
            return None
        flags = deployment["spec"]["template"]["spec"]["containers"][0]["args"]
        return cls(flags, yaml.safe_load(config["data"]["settings.yaml"]))

    def values_of(self, flag: str) -> list[str]:
        return [each.removeprefix(f"{flag}=") for each in self.flags if each.startswith(f"{flag}=")]

    @property
    def serves_rpc(self) -> bool:
        return bool(self.values_of("--rpc-host"))

    @property
    def addresses(self) -> list[str]:
        """Gives the ports of the operator and the log server that containers' pods have to reach."""
        own = (f"{host}:{port}" for host in self.values_of("--rpc-host") for port in (8030, 8031, 8032))
        return [*own, *self.values_of("--log-server")]


async def servers(session: Session, home: str) -> AsyncIterator[Finding]:
    """Checks the operator, and the log server and the shuffle servers if the chart has made them."""
    for kind, name in (
        (kinds.DEPLOYMENT, "kubeyarn"),
        (kinds.DEPLOYMENT, "kubeyarn-logs"),
        (kinds.DAEMON_SET, "kubeyarn-shuffle"),
    ):
        if body := await session.client.get(kind, home, name):
            status, target = body.get("status", {}), f"{kind.name.lower()}/{name}"
            wanted = body["spec"].get("replicas", status.get("desiredNumberScheduled", 0))
            ready = status.get("readyReplicas", status.get("numberReady", 0))
            seen = f"{target} has {ready} of {wanted} pods ready"
            mend = f"See why with: kubectl -n {home} describe {target}"
            if ready >= wanted and (ready or kind is kinds.DAEMON_SET):
                yield ok(seen)
            else:
                yield (warning if ready else failed)(seen, mend)


async def storage(session: Session, home: str, *, is_installed: bool) -> AsyncIterator[Finding]:
    """Checks the log server's claim or, before the install, that the chart's claim would be bound."""
    choices = "Set logs.storageClass or logs.volume in the chart's values."
    if not is_installed:
        every = (each["metadata"] for each in await session.every(kinds.STORAGE_CLASS, None))
        names = [each["name"] for each in every if each.get("annotations", {}).get(_DEFAULT_CLASS) == "true"]
        if names:
            yield ok(f'the default StorageClass is "{names[0]}"')
        else:
            yield warning("there is no default StorageClass", choices)
    elif deployment := await session.client.get(kinds.DEPLOYMENT, home, "kubeyarn-logs"):
        volume = next(each for each in deployment["spec"]["template"]["spec"]["volumes"] if each["name"] == "logs")
        if name := volume.get("persistentVolumeClaim", {}).get("claimName"):
            claim = await session.client.get(kinds.CLAIM, home, name) or {}
            phase = claim.get("status", {}).get("phase", "missing")
            seen = f'the claim "{name}" is {phase}'
            mend = f"See kubectl -n {home} describe pvc/{name}. {choices}"
            yield ok(seen) if phase == "Bound" else failed(seen, mend)
        else:
            yield ok(f"the log server has a volume of the kind {next(iter(volume.keys() - {'name'}))}")
