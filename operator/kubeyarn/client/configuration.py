"""Where the ResourceManager is, and who we are, found as Hadoop's own clients find them."""

import getpass
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from kubeyarn.hadoop.conf import site, site_files
from kubeyarn.hadoop.errors import Malformed, Misconfigured
from kubeyarn.hadoop.security.tokens import Credentials

_ADDRESS = re.compile(r"(?:\[([0-9A-Fa-f:.]+)\]|([\w.-]+))(?::([0-9]{1,5}))?", re.ASCII)


@dataclass(frozen=True)
class Configuration:
    client_address: tuple[str, int]
    scheduler_address: tuple[str, int]
    credentials: Credentials = field(default_factory=Credentials, repr=False)
    user: str | None = None  # For a cluster that trusts names. Unset, the local user.
    patience: float = 900  # How many seconds a call waits for a ResourceManager that is away.

    @property
    def user_name(self) -> str:
        return self.user or getpass.getuser()

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """From HADOOP_CONF_DIR, HADOOP_TOKEN_FILE_LOCATION and HADOOP_USER_NAME, which every container is given."""
        if not (folder := environment.get("HADOOP_CONF_DIR") or environment.get("YARN_CONF_DIR")):
            raise Misconfigured('HADOOP_CONF_DIR is not set; run: eval "$(kubeyarn env)"')
        path, token_file = Path(folder) / site.YARN_SITE, environment.get("HADOOP_TOKEN_FILE_LOCATION")
        properties = _properties(path)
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
        )


def _properties(path: Path) -> dict[str, str]:
    return {
        name: value.strip() for name, value in site_files.properties(site_files.parse(path)).items() if value.strip()
    }


def _address(path: Path, properties: Mapping[str, str], name: str, port: int) -> tuple[str, int]:
    # Hadoop would go on to dial 0.0.0.0, for a quarter of an hour.
    if (text := properties.get(name, properties.get(site.HOST))) is None:
        if name == site.CLIENT_ADDRESS:
            raise Misconfigured(f"{path} sets neither {name} nor {site.HOST}")
        return _address(path, properties, site.CLIENT_ADDRESS, port)[0], port
    text = site_files.expanded(text, properties)[:1024]
    if not (match := _ADDRESS.fullmatch(text)) or not 0 < int(match[3] or port) < 2**16:
        raise Misconfigured(f"{path} gives {text[:300]!r} for {name}, which is not HOST or HOST:PORT")
    return match[1] or match[2], int(match[3] or port)
