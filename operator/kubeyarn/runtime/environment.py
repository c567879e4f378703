"""Implements `kubeyarn env`, which writes the Hadoop configuration and the token that stock tools need."""

import re
import shlex
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from kubeyarn.core.records.acls import short_name
from kubeyarn.hadoop.conf import redirect, site, site_files, timeline_site
from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.hadoop.hosts import ips_of
from kubeyarn.hadoop.proto.own_pb2 import TokenAnswer
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.security import tokens
from kubeyarn.kube.client.connection import StartError

_MARK = "kubeyarn.written-by"  # A site file that has this property may be overwritten.
_PRIVATE = "private"  # This folder has the files that hold the token.


@dataclass(frozen=True)
class EnvironmentOptions:
    """The command-line options of `kubeyarn env`."""

    folder: Path
    base: Path | None
    forward: tuple[str, int] | None
    forward_web: tuple[str, int] | None
    hours: int | None
    user_name: str | None
    is_for_kerberos: bool = False


def write(options: EnvironmentOptions, answer: TokenAnswer) -> tuple[str, str]:
    """Writes the folder. Gives the `export` lines for the shell, and a sentence about how they sign the user in."""
    folder, addresses = options.folder.resolve(), answer.addresses
    if options.is_for_kerberos and not addresses.principal:
        raise StartError("the operator takes no Kerberos tickets, since the chart's kerberos.keytabSecret is not set")
    properties, defaults = site.yarn_site(addresses), site.defaults(addresses)
    # Spark's master uses the submitter's configuration, so a port-forward may replace only addresses it never calls.
    if options.forward:
        properties[site.CLIENT_ADDRESS] = properties[site.ADMIN_ADDRESS] = site.address(*options.forward)
    web_address = site.address(*options.forward_web or (addresses.host, addresses.web_port))
    properties[site.WEB_ADDRESS] = properties[site.web_property(addresses)] = web_address
    if timeline := timeline_site.properties(addresses):
        properties |= timeline | dict.fromkeys(timeline_site.READER_ADDRESSES, web_address)
        properties[timeline_site.HISTORY_ADDRESS] = properties[site.CLIENT_ADDRESS]
    if options.is_for_kerberos:
        defaults[site.AUTHENTICATION] = "kerberos"
    properties |= site.log_site(web_address, is_tls=addresses.is_web_tls)
    yarn_site = _write_sites(options, properties, defaults)
    variables: dict[str, object] = {"HADOOP_CONF_DIR": folder, "YARN_CONF_DIR": folder}
    remark = f"Whoever has a Kerberos ticket can use {folder}, or a copy made with cp -rL. It has no token."
    if not options.is_for_kerberos:
        variables |= _write_token(options, answer, yarn_site)
        identifier = DelegationIdentifier.FromString(answer.token.identifier)
        until = datetime.fromtimestamp(identifier.max_date / 1000, UTC).strftime("%Y-%m-%d %H:%M UTC")
        remark = f"The token of {identifier.owner} lasts until {until}."
    return "\n".join(f"export {name}={shlex.quote(str(value))}" for name, value in variables.items()), remark


def _write_token(options: EnvironmentOptions, answer: TokenAnswer, yarn_site: redirect.Site) -> dict[str, object]:
    """Writes the files that hold the token, and gives the variables that lead to them."""
    folder, addresses, forward = options.folder.resolve(), answer.addresses, options.forward
    dialled = site.services(forward[0], _ips(forward[0]), forward[1]) if forward else []
    answer.token.service = site.service(addresses, dialled)
    host, port = options.forward_web or (addresses.host, addresses.web_port)
    # WebHDFS looks for a token whose service is exactly the address that it dials.
    web = site.services(host, _ips(host) if options.forward_web else addresses.ips, port)
    credentials = tokens.Credentials().add(answer.token)
    credentials.add_for(web, tokens.for_logs(answer.token, is_tls=addresses.is_web_tls))
    if answer.HasField("timeline_token"):
        credentials.add_for(
            [*answer.token.service.split(","), *site.collector_services(addresses)], answer.timeline_token
        )
    # Spark ships every file of the configuration folder to its containers, but no folder inside it.
    token_file = folder / _PRIVATE / "token"
    token_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=token_file.parent, delete=False) as file:
        file.write(bytes(credentials))
    Path(file.name).replace(token_file)
    # `yarn logs -am` can send a token only as part of an address. It gets a yarn-site.xml of its own for that, because
    # every other program copies its configuration to the job.
    logs_token = tokens.to_text(tokens.for_logs(answer.token))
    yarn_site.properties[site.web_property(addresses)] += f"{site.LOGS_TOKEN_PATH}/{logs_token}"
    (private_site := token_file.with_name(site.YARN_SITE)).touch(0o600)
    yarn_site.write(private_site)
    return {
        "HADOOP_TOKEN_FILE_LOCATION": token_file,
        # Hadoop's script would split a path at a space, and Java at a colon.
        "YARN_LOGS_OPTS": "" if re.search(r"[\s:]", str(folder)) else f"-Xbootclasspath/a:{private_site.parent}",
        # A client stages its files under this name, and its master looks for them there.
        "HADOOP_USER_NAME": options.user_name or short_name(tokens.owner_in(answer.token.identifier)),
    }


def _write_sites(options: EnvironmentOptions, ours: dict[str, str], defaults: dict[str, str]) -> redirect.Site:
    """Writes the site files, and gives yarn-site.xml's. It overwrites no file that `kubeyarn env` did not write.

    The base is a YARN cluster's configuration folder. Its files that name that cluster are copied with our addresses in
    their place, and the rest are linked.
    """
    folder, base = options.folder.resolve(), options.base and options.base.resolve()
    if base and (base == folder or not base.is_dir()):
        raise StartError(f"--base must name a folder of Hadoop's configuration other than {folder}")
    theirs = {file.name: file for file in base.iterdir()} if base else {}
    try:
        files = [name for name, file in theirs.items() if file.is_file()]
        sites = redirect.redirected(files, lambda name: site_files.parse(theirs[name]), ours, defaults)
    except Misconfigured as error:
        raise StartError(str(error)) from error
    if foreign := next((folder / name for name in sites if not _is_ours(folder / name, theirs.get(name))), None):
        raise StartError(f"{foreign} was not written by kubeyarn env, and would be lost; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    # Folders are linked too, since a file may include one that is in them.
    for name in theirs.keys() - sites.keys() - {_PRIVATE}:
        if ((link := folder / name).is_symlink() or _is_ours(link)) and not folder.is_relative_to(theirs[name]):
            link.unlink(missing_ok=True)
            link.symlink_to(theirs[name])
    for name, each in sites.items():
        (path := folder / name).unlink(missing_ok=True)
        # It holds what the original included, which may be a password. But one for Kerberos is made to be shared.
        path.touch(0o600 if base and not options.is_for_kerberos else 0o666)
        each.properties[_MARK] = "kubeyarn env"
        each.write(path)
    return sites[site.YARN_SITE]


def _is_ours(path: Path, original: Path | None = None) -> bool:
    """Whether this path is free, or holds something that an earlier `kubeyarn env` put there."""
    is_our_link = path.is_symlink() and path.readlink() == original and path.name != site.YARN_SITE
    return is_our_link or not path.exists() or (path.is_file() and _MARK.encode() in path.read_bytes())


def _ips(host: str) -> list[str]:
    with suppress(OSError):
        return ips_of(host)
    raise StartError(f"{host} does not resolve; give --forward the address that the port-forward listens on")
