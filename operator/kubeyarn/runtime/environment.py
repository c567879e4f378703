"""`kubeyarn env`: a folder with the Hadoop configuration and the token that stock tools need."""

import shlex
import socket
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from kubeyarn.hadoop import site, tokens
from kubeyarn.hadoop.proto.own_pb2 import Pass
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.kube.connection import StartError

_MARK = "kubeyarn.written-by"


def write(folder: Path, given: Pass, forward: tuple[str, int] | None) -> tuple[str, str]:
    """Lines for the shell, and a sentence for the user."""
    folder = folder.resolve()
    properties, dialled = site.yarn_site(given.addresses) | {_MARK: "kubeyarn env"}, []
    # Spark's master uses the submitter's configuration, so only the client port's address may be the forward's.
    if forward:
        properties[site.CLIENT_ADDRESS] = site.address(*forward)
        dialled = [site.address(host, forward[1]) for host in (*_ips(forward[0]), forward[0])]
    given.token.service = site.service(given.addresses, dialled)
    configuration = folder / site.YARN_SITE
    if configuration.exists() and _MARK.encode() not in configuration.read_bytes():
        raise StartError(f"{configuration} was not written by kubeyarn env, and would be lost; name another folder")
    # Spark ships every file of the configuration folder to its containers, but no folder inside it.
    token_file = folder / "private" / "token"
    token_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=token_file.parent, delete=False) as file:
        file.write(bytes(tokens.Credentials().add(given.token)))
    Path(file.name).replace(token_file)
    site.write(configuration, properties)
    variables = {"HADOOP_CONF_DIR": folder, "YARN_CONF_DIR": folder, "HADOOP_TOKEN_FILE_LOCATION": token_file}
    said = DelegationIdentifier.FromString(given.token.identifier)
    until = datetime.fromtimestamp(said.max_date / 1000, UTC).strftime("%Y-%m-%d %H:%M UTC")
    lines = "\n".join(f"export {name}={shlex.quote(str(value))}" for name, value in variables.items())
    return lines, f"The token of {said.owner} lasts until {until}."


def _ips(host: str) -> list[str]:
    with suppress(OSError):
        return [str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    raise StartError(f"{host} does not resolve; give --forward the address that the port-forward listens on")
