"""What each command runs, with failures turned into a sentence."""

import asyncio
import logging
import os
import socket
import sys
from collections.abc import Coroutine, Sequence
from pathlib import Path
from typing import Any

from kubeyarn.kube import installation, passes
from kubeyarn.kube.client import FAILURES, ApiError, Client, LeaseLost
from kubeyarn.kube.connection import Connection, StartError
from kubeyarn.kube.together import first_to_end
from kubeyarn.runtime import environment
from kubeyarn.runtime.lease import Lease
from kubeyarn.runtime.operator import Operator, Post
from kubeyarn.runtime.settings import Settings


def run(task: Coroutine[Any, Any, None]) -> str | None:
    """Runs a task and returns why it failed, if it did."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("kopf").setLevel(logging.WARNING)  # It reports the success of every handler.
    try:
        asyncio.run(task)
    except (StartError, LeaseLost) as error:
        return str(error)
    except ApiError as error:
        return f"the API server refused: {error.message}"
    except FAILURES as error:
        return f"the API server cannot be reached: {str(error) or 'it did not answer in time'}"
    except OSError as error:
        return str(error)
    return None


def own_identity() -> str:
    return f"{socket.gethostname()}-{os.getpid()}-{os.urandom(4).hex()}"


async def operate(kubeconfig: Path | None, context: str | None, config: Path | None, post: Post) -> None:
    settings = Settings.load(config) if config else Settings()
    await Operator(Connection(kubeconfig, context), settings, post).run()


async def install_crds(kubeconfig: Path | None, context: str | None) -> None:
    connection = Connection(kubeconfig, context)
    async with connection.session() as session:
        await installation.install_crds(Client(session, connection.server))


async def write_environment(kubeconfig: Path | None, context: str | None, home: str, wish: environment.Wish) -> None:
    connection = Connection(kubeconfig, context)
    async with connection.session() as session:
        client, seconds = Client(session, connection.server), wish.hours and wish.hours * 3600
        given = await passes.ask_for_pass(client, home, seconds, wish.user_name)
    lines, remark = environment.write(wish, given)
    print(lines)
    print(remark, file=sys.stderr)


async def lift_finalizers(
    kubeconfig: Path | None, context: str | None, namespaces: Sequence[str], home: str | None
) -> None:
    connection = Connection(kubeconfig, context)
    async with connection.session() as session:
        client = Client(session, connection.server)
        if home is None:
            return await installation.lift_finalizers(client, namespaces)
        lease = Lease(client, home, own_identity(), Settings().lease_seconds)
        await lease.acquire()
        try:
            await first_to_end(lease.keep(), installation.lift_finalizers(client, namespaces))
        finally:
            await lease.release()
