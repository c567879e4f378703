"""`kubeyarn env`: a folder with the Hadoop configuration and the token that stock tools need."""

import shlex
import socket
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from kubeyarn.core.acls import short_name
from kubeyarn.hadoop import site, site_files, tokens
from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.hadoop.proto.own_pb2 import Pass
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.kube.connection import StartError

_MARK = "kubeyarn.written-by"


@dataclass(frozen=True)
class Wish:
    folder: Path
    base: Path | None
    forward: tuple[str, int] | None
    forward_web: tuple[str, int] | None
    hours: int | None
    user_name: str | None


def write(wish: Wish, given: Pass) -> tuple[str, str]:
    """Lines for the shell, and a sentence for the user."""
    folder, forward = wish.folder.resolve(), wish.forward
    properties, dialled = site.yarn_site(given.addresses) | {_MARK: "kubeyarn env"}, []
    # Spark's master uses the submitter's configuration, so only the client port's address may be the forward's.
    if forward:
        properties[site.CLIENT_ADDRESS] = site.address(*forward)
        dialled = [site.address(host, forward[1]) for host in (*_ips(forward[0]), forward[0])]
    given.token.service = site.service(given.addresses, dialled)
    own = given.addresses
    host, port = wish.forward_web or (own.host, own.web_port)
    properties |= site.log_site(site.address(host, port))
    # WebHDFS looks for a token whose service is exactly the address that it dials.
    names = dict.fromkeys([*(_ips(host) if wish.forward_web else own.ips), host])
    credentials = tokens.Credentials().add(given.token)
    for service in (site.address(name, port) for name in names):
        credentials.tokens[service.encode()] = tokens.for_logs(given.token, service)
    configuration = folder / site.YARN_SITE
    if configuration.exists() and _MARK.encode() not in configuration.read_bytes():
        raise StartError(f"{configuration} was not written by kubeyarn env, and would be lost; name another folder")
    # Spark ships every file of the configuration folder to its containers, but no folder inside it.
    token_file = folder / "private" / "token"
    token_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=token_file.parent, delete=False) as file:
        file.write(bytes(credentials))
    Path(file.name).replace(token_file)
    site_files.write(
        configuration, site.redirected(_adopt(wish.base.resolve(), folder) if wish.base else {}, properties)
    )
    said = DelegationIdentifier.FromString(given.token.identifier)
    variables = {
        "HADOOP_CONF_DIR": folder,
        "YARN_CONF_DIR": folder,
        "HADOOP_TOKEN_FILE_LOCATION": token_file,
        # A client stages its files under this name, and its master looks for them there.
        "HADOOP_USER_NAME": wish.user_name or short_name(said.owner),
    }
    until = datetime.fromtimestamp(said.max_date / 1000, UTC).strftime("%Y-%m-%d %H:%M UTC")
    lines = "\n".join(f"export {name}={shlex.quote(str(value))}" for name, value in variables.items())
    return lines, f"The token of {said.owner} lasts until {until}."


def _adopt(base: Path, folder: Path) -> dict[str, str]:
    """Links to the files of a YARN cluster's configuration, and gives what its yarn-site.xml says."""
    if base == folder or not base.is_dir():
        raise StartError(f"--base must name a folder of Hadoop's configuration other than {folder}")
    for file in base.iterdir():
        link = folder / file.name
        if file.is_file() and file.name != site.YARN_SITE and (link.is_symlink() or not link.exists()):
            link.unlink(missing_ok=True)
            link.symlink_to(file)
    try:
        return (
            site_files.properties(site_files.parse(base / site.YARN_SITE)) if (base / site.YARN_SITE).exists() else {}
        )
    except Misconfigured as error:
        raise StartError(str(error)) from error


def _ips(host: str) -> list[str]:
    with suppress(OSError):
        return [str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    raise StartError(f"{host} does not resolve; give --forward the address that the port-forward listens on")
