"""Holds the coroutines behind the commands for administrators, such as `kubeyarn operator`."""

import os
import socket
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from kubeyarn.hadoop.conf import site
from kubeyarn.kube.backend import tokens
from kubeyarn.kube.client.api import Client, patiently
from kubeyarn.kube.client.connection import Connection
from kubeyarn.runtime import environment, installation, memory
from kubeyarn.runtime.lease import Lease
from kubeyarn.runtime.operator import Operator, OperatorOptions
from kubeyarn.runtime.settings import Settings
from kubeyarn.together import first_to_end


def own_identity() -> str:
    """Makes a name for the Lease that no other process has."""
    return f"{socket.gethostname()}-{os.getpid()}-{os.urandom(4).hex()}"


async def operate(kubeconfig: Path | None, context: str | None, config: Path | None, options: OperatorOptions) -> None:
    settings = Settings.load(config) if config else Settings()
    operator = Operator(Connection(kubeconfig, context), settings, options)
    await first_to_end(memory.collect_rarely(), memory.trim_often(), operator.run())


async def install_crds(kubeconfig: Path | None, context: str | None) -> None:
    connection = Connection(kubeconfig, context)
    async with connection.session() as session:
        await connection.check_address(session)
        await patiently(partial(installation.install_crds, Client(session, connection.server)))


async def write_environment(
    kubeconfig: Path | None, context: str | None, home: str, options: environment.EnvironmentOptions
) -> None:
    """Gets a token from the operator, writes the folder, and prints the shell's `export` lines."""
    connection = Connection(kubeconfig, context)
    web = options.forward_web and site.address(*options.forward_web)
    seconds = options.hours and options.hours * 3600
    async with connection.session() as session:
        client = Client(session, connection.server)
        answer = await tokens.request_token(client, home, seconds, user_name=options.user_name, web_address=web)
    lines, remark = environment.write(options, answer)
    print(lines)
    print(remark, file=sys.stderr)


async def lift_finalizers(
    kubeconfig: Path | None, context: str | None, namespaces: Sequence[str], home: str | None
) -> None:
    """Removes our finalizers. With `home` it first takes the Lease there, so that no operator puts them back."""
    connection = Connection(kubeconfig, context)
    async with connection.session() as session:
        client = Client(session, connection.server)
        await connection.check_address(session)
        lift = partial(installation.lift_finalizers, client, namespaces)
        if home is None:
            return await patiently(lift)
        lease = Lease(client, home, own_identity(), Settings().lease_seconds)
        await lease.acquire()
        try:
            await first_to_end(lease.keep(connection), patiently(lift))
        finally:
            await lease.release()
