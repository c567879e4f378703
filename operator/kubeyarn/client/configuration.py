"""Finds the ResourceManager's addresses and the user's credentials, in the way that Hadoop's own clients do."""

import getpass
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from kubeyarn.hadoop.conf import site, site_files
from kubeyarn.hadoop.errors import Malformed, Misconfigured
from kubeyarn.hadoop.ipc import protection
from kubeyarn.hadoop.ipc.login import Credential, Kerberos
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.hadoop.security.tokens import CLIENT_KIND, Credentials

_ADDRESS = re.compile(r"(?:\[([0-9A-Fa-f:.]+)\]|([\w.-]+))(?::([0-9]{1,5}))?", re.ASCII)


@dataclass(frozen=True)
class Configuration:
    """Where the ResourceManager is, and who calls it."""

    client_address: tuple[str, int]
    scheduler_address: tuple[str, int]
    credentials: Credentials = field(default_factory=Credentials, repr=False)
    user: str | None = None  # The name to give a cluster that needs no token. By default, the local user's.
    patience: float = 900  # How many seconds a call waits for a ResourceManager that is unreachable.
    protections: tuple[Protection, ...] = protection.ANY  # The first of these that a server takes is used.
    principal: str | None = None  # The ResourceManager's. If it is set, a user with no token shows a Kerberos ticket.
    proxy_for: str | None = None  # With Kerberos, the calls are made in this user's name.

    @property
    def user_name(self) -> str:
        return self.user or getpass.getuser()

    def credential(self) -> Credential:
        """Gives what proves the user to the client port."""
        if token := self.credentials.find(CLIENT_KIND):
            return token
        if self.principal is None:
            return self.user_name
        from kubeyarn.hadoop.kerberos import Initiator

        return Kerberos(Initiator(), self.principal, self.proxy_for)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """Reads HADOOP_CONF_DIR, HADOOP_TOKEN_FILE_LOCATION and HADOOP_USER_NAME, which every container is given."""
        if not (folder := environment.get("HADOOP_CONF_DIR") or environment.get("YARN_CONF_DIR")):
            raise Misconfigured('HADOOP_CONF_DIR is not set; run: eval "$(kubeyarn env)"')
        path, token_file = Path(folder) / site.YARN_SITE, environment.get("HADOOP_TOKEN_FILE_LOCATION")
        core = path.with_name("core-site.xml")
        properties = (_properties(core) if core.exists() else {}) | _properties(path)
        if properties.get("yarn.resourcemanager.ha.enabled", "").lower() == "true":
            raise Misconfigured(f"{path} lists several ResourceManagers, which is not supported; name one")
        try:
            credentials = Credentials.parse(site_files.read(Path(token_file))) if token_file else Credentials()
        except Malformed as error:
            raise Misconfigured(f"{token_file}: {error}") from error
        return cls(
            _address(path, properties, site.CLIENT_ADDRESS, 8032),
            _address(path, properties, site.SCHEDULER_ADDRESS, 8030),
            credentials,
            environment.get("HADOOP_USER_NAME"),
            protections=protection.listed(site_files.expanded(properties.get(protection.PROPERTY, ""), properties)),
            principal=_principal(path, properties, has_tokens=bool(credentials.tokens)),
            proxy_for=environment.get("HADOOP_PROXY_USER") or None,
        )


def _principal(path: Path, properties: Mapping[str, str], *, has_tokens: bool) -> str | None:
    """Gives the ResourceManager's principal, if the cluster uses Kerberos."""
    if properties.get(site.AUTHENTICATION, "").lower() != "kerberos":
        return None
    if site.PRINCIPAL not in properties and not has_tokens:
        raise Misconfigured(f"{path} must set {site.PRINCIPAL}, since {site.AUTHENTICATION} is kerberos")
    return site_files.expanded(properties.get(site.PRINCIPAL, ""), properties) or None


def _properties(path: Path) -> dict[str, str]:
    return {
        name: value.strip() for name, value in site_files.properties(site_files.parse(path)).items() if value.strip()
    }


def _address(path: Path, properties: Mapping[str, str], name: str, port: int) -> tuple[str, int]:
    """Reads one address from yarn-site.xml. `port` is used if the file gives only a host."""
    # A missing address is an error here. Hadoop would keep dialling 0.0.0.0 for a quarter of an hour.
    if (text := properties.get(name, properties.get(site.HOST))) is None:
        if name == site.CLIENT_ADDRESS:
            raise Misconfigured(f"{path} sets neither {name} nor {site.HOST}")
        return _address(path, properties, site.CLIENT_ADDRESS, port)[0], port
    text = site_files.expanded(text, properties)[:1024]
    if not (match := _ADDRESS.fullmatch(text)) or not 0 < int(match[3] or port) < 2**16:
        raise Misconfigured(f"{path} gives {text[:300]!r} for {name}, which is not HOST or HOST:PORT")
    return match[1] or match[2], int(match[3] or port)
