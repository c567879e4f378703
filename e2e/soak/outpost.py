"""python -m e2e.soak.outpost proxy|clients FOLDER: the parts of the soak that run inside the cluster.

The soak steers them through files in the shared folder.
"""

import asyncio
import json
import os
import random
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from e2e.soak.journal import Journal
from kubeyarn.client import Configuration, FinalStatus, Launch, Resource, Submission, YarnClient, YarnError
from kubeyarn.hadoop import convert, errors
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.security import tokens
from tests.harness.proxy import Proxy

PROXY_PORT = 8001
MASTER_SIZE = Resource(memory=96, vcores=1)
POLL_SECONDS = 0.25


def _proxy(folder: Path) -> None:
    """Runs a proxy between the operator and the API server. The file `api` names the fault to inject."""
    authority = "/run/secrets/kubernetes.io/serviceaccount/ca.crt"
    plane = SimpleNamespace(server=f"https://{os.environ['KUBERNETES_SERVICE_HOST']}", authority=authority)
    proxy, fault, chance = Proxy(plane, os.environ["POD_IP"], PROXY_PORT), "", random.Random(0)

    def hits(name: str, share: float) -> bool:
        if is_hit := fault == name and chance.random() < share:
            Journal(folder).write("injected", fault=name)
        return is_hit

    proxy.before = lambda method, path: 429 if hits("429", 0.7) else 500 if hits("500", 0.7) else 0
    proxy.after_write = lambda method, path: hits("drop", 0.7)
    proxy.mutes = lambda path: hits("mute", 1)
    with proxy.running():
        while True:
            fault = (folder / "api").read_text()
            time.sleep(0.05)


async def _submit(journal: Journal, order: dict[str, str]) -> None:
    """Follows an application from its submission to its end with one client, as spark-submit or Airflow does."""
    command = f"cd {journal.folder}/source && exec python3 -m e2e.soak.master {journal.folder} {order['count']}"
    submission = Submission(
        order["name"], Launch(command), MASTER_SIZE, queue=order["queue"], max_attempts=1000, keep_containers=True
    )
    try:
        async with YarnClient() as yarn:
            outcome = str((await yarn.wait(await yarn.submit(submission))).final_status)
    except YarnError as error:
        outcome = repr(error)
    journal.write("followed", name=order["name"], outcome=outcome)


async def _probe(folder: Path) -> None:
    """Touches the file `answered` each time that the operator answers a new connection."""
    configuration = Configuration.from_environment()
    token = configuration.credentials.find(tokens.CLIENT_KIND)
    assert token is not None
    while True:
        with suppress(YarnError, TimeoutError):
            async with asyncio.timeout(1), Channel(configuration.client_address, token) as channel:
                await channel.call(protocols.METRICS, calls.Empty())
                (folder / "answered").touch()
        await asyncio.sleep(POLL_SECONDS)


async def _play_old_masters(journal: Journal) -> None:
    """Plays each master that outlives its attempt, and journals whether the operator obeys it.

    It opens a connection with each attempt's token. Once the next attempt has registered, it tries to fail the
    application over that old connection.
    """
    configuration, channels, seen = Configuration.from_environment(), dict[str, Channel](), 0
    request = calls.FinishRequest(final_application_status=convert.FINAL_STATUSES[FinalStatus.FAILED])
    while True:
        await asyncio.sleep(1)
        for entry in [each for each in journal.read() if each["what"] == "registered"][seen:]:
            seen, about = seen + 1, {name: entry[name] for name in ("application", "attempt")}
            if earlier := channels.get(entry["application"]):
                try:
                    await earlier.call(protocols.FINISH, request)
                    journal.write("obeyed", **about)
                except errors.ApplicationMasterNotRegistered:
                    journal.write("obeyed", **about)
                except (errors.InvalidToken, errors.InvalidApplicationMasterRequest) as error:
                    journal.write("refused", by=type(error).__name__, **about)
                earlier.close()
            token = tokens.from_text(entry["token"])
            channel = Channel(configuration.scheduler_address, token, patience=configuration.patience)
            with suppress(YarnError):  # With a wrong response id, the call does nothing but open the connection.
                await channel.call(protocols.ALLOCATE, calls.AllocateRequest(response_id=2**30))
            channels[entry["application"]] = channel


async def _clients(folder: Path) -> None:
    """Runs the probe and the old masters, and submits an application for each `.order` file that appears."""
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_probe(folder))
        tasks.create_task(_play_old_masters(Journal(folder)))
        while True:
            for path in sorted(await asyncio.to_thread(lambda: list(folder.glob("*.order")))):
                tasks.create_task(_submit(Journal(folder), json.loads(path.read_text())))
                path.unlink()
            await asyncio.sleep(POLL_SECONDS)


if __name__ == "__main__":
    if sys.argv[1] == "proxy":
        _proxy(Path(sys.argv[2]))
    else:
        asyncio.run(_clients(Path(sys.argv[2])))
