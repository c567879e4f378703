"""The cluster under test, and a master that makes each call of the AM protocol by hand."""

import asyncio
import base64
import tempfile
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from e2e.conformance.rest import Rest
from kubeyarn.client import (
    ApplicationId,
    ApplicationReport,
    ApplicationState,
    AttemptId,
    Configuration,
    Container,
    ContainerId,
    ContainerStatus,
    FinalStatus,
    Launch,
    NodeReport,
    Registration,
    Resource,
    Submission,
    YarnClient,
    YarnError,
)
from kubeyarn.client.nodes import Nodes
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens

SMALL = Resource(memory=64, vcores=1)
FOREVER = "sleep 3600"
ANY = convert.ANY_HOST
PAUSE = 0.2
QUIET_BEATS = 10

T = TypeVar("T")


class Departure(Exception):
    """The rule holds, except for something that docs/reference/hadoop-rpc.md lists as different on purpose."""


async def eventually(probe: Callable[[], Awaitable[T | None]]) -> T:
    """Polls until the probe gives a value. Only the rule's own time limit ends the wait."""
    while not (found := await probe()):  # noqa: ASYNC110 (there is no event to wait for)
        await asyncio.sleep(PAUSE)
    return found


async def text_of(path: Path) -> str:
    """Waits until a container has written a whole line to the file, and gives its text."""

    async def read() -> str:
        text = await asyncio.to_thread(lambda: path.read_text() if path.exists() else "")
        return text if text.endswith("\n") else ""

    return (await eventually(read)).strip()


@contextmanager
def refused(*kinds: type[YarnError], saying: str = "") -> Iterator[None]:
    """Asserts that the block raises exactly one of these errors, with `saying` in its message."""
    try:
        yield
    except YarnError as error:
        assert type(error) in kinds, f"{error.java_class}: {error}"
        assert saying in str(error), str(error)
    else:
        raise AssertionError(f"no {kinds[0].java_class} came")


def ask(
    count: int,
    size: Resource = SMALL,
    priority: int = 0,
    request_id: int = 0,
    *,
    at: str = ANY,
    relax: bool = True,
    label: str | None = None,
) -> records.Ask:
    return records.Ask(
        priority=records.Priority(priority=priority),
        resource_name=at,
        relax_locality=relax,
        node_label_expression=label,
        capability=convert.from_resource(size),
        num_containers=count,
        allocation_request_id=request_id,
    )


@dataclass
class Target:
    """The cluster as one rule sees it, with ways to submit applications that are killed when the rule ends.

    `shared` is a folder that containers see too. `admin` has the ResourceManager restarted, or `node` disturbed.
    """

    yarn: YarnClient
    stranger: YarnClient
    stranger_name: str
    queue: str
    shared: Path
    node: str
    admin: Callable[[str], Awaitable[None]]
    rest: Rest
    strangers_rest: Rest
    submitted: list[ApplicationId] = field(default_factory=list)
    channels: list[Channel] = field(default_factory=list)

    async def restart(self) -> None:
        await self.admin("restart")

    def folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.shared))
        folder.chmod(0o777)
        return folder

    async def submit(self, identity: ApplicationId | None = None, **fields: Any) -> ApplicationId:
        submission = replace(Submission("conformance", resource=SMALL, queue=self.queue), **fields)
        self.submitted.append(identity := await self.yarn.submit(submission, identity))
        return identity

    async def unmanaged(self, **fields: Any) -> "ByHand":
        identity = await self.submit(**fields)
        token = (await self.yarn.as_master(identity)).credentials.find(tokens.MASTER_KIND)
        assert token is not None
        return ByHand(self, AttemptId(identity, 1), token)

    async def registered(self, **fields: Any) -> "ByHand":
        """Submits an unmanaged application, and registers its master."""
        master = await self.unmanaged(**fields)
        await master.register()
        return master

    async def managed(
        self, environment: Mapping[str, str] | None = None, credentials: tokens.Credentials | None = None, **fields: Any
    ) -> "ByHand":
        """Submits an application whose master's container only hands over its token, and exits when it is told to."""
        folder = self.folder()
        command = (
            f"cd {folder}; a=${{CONTAINER_ID%_*}}; a=${{a##*_}}; base64 -w0 $HADOOP_TOKEN_FILE_LOCATION >$a.token; "
            "echo >>$a.token; until [ -s $a.exit ]; do sleep 0.2; done; exit $(cat $a.exit)"
        )
        return await self.master_of(
            AttemptId(
                await self.submit(master=Launch(command, environment or {}, credentials=credentials), **fields), 1
            ),
            folder,
        )

    async def master_of(self, attempt: AttemptId, folder: Path) -> "ByHand":
        """Waits until a managed attempt has been launched, and takes over as its master."""
        data = base64.b64decode(await text_of(folder / f"{attempt.number:02d}.token"))
        token = tokens.Credentials.parse(data).find(tokens.MASTER_KIND)
        assert token is not None
        master = ByHand(self, attempt, token, folder)
        await master.attempt_reaches(records.ATTEMPT_LAUNCHED)
        return master

    async def clean_up(self) -> None:
        for channel in self.channels:
            channel.close()
        for identity in self.submitted:
            await self.yarn.kill(identity)


class ByHand:
    """A master whose every call is made by the rule. It collects what the answers report."""

    def __init__(self, target: Target, attempt: AttemptId, token: Token, folder: Path | None = None) -> None:
        self.target, self.attempt, self.id, self.folder = target, attempt, attempt.application, folder
        configuration: Configuration = target.yarn.configuration
        self.channel = Channel(
            configuration.scheduler_address,
            token,
            patience=configuration.patience,
            protections=configuration.protections,
        )
        target.channels.append(self.channel)
        self.response_id = 0
        self.nodes = Nodes()
        self.granted: list[Container] = []
        self.completed: list[ContainerStatus] = []
        self.updated: list[Container] = []
        self.node_updates: list[NodeReport] = []

    async def register(self) -> Registration:
        request = calls.RegisterRequest(host="master.example", rpc_port=7077, tracking_url="master.example:4040")
        answer = await self.channel.call(protocols.REGISTER, request)
        self.response_id = 0
        self.nodes.learn(answer.nm_tokens_from_previous_attempts)
        return Registration.of(answer)

    async def allocate(
        self,
        *asks: records.Ask,
        release: Sequence[ContainerId] = (),
        blacklist_additions: Sequence[str] = (),
        blacklist_removals: Sequence[str] = (),
        updates: Sequence[calls.ContainerUpdate] = (),
        progress: float = 0,
        response_id: int | None = None,
    ) -> calls.AllocateAnswer:
        """Makes one allocate call. If it is given a `response_id`, nothing from the answer is collected."""
        request = calls.AllocateRequest(
            ask=asks,
            release=map(convert.from_container_id, release),
            blacklist_request={"blacklist_additions": blacklist_additions, "blacklist_removals": blacklist_removals},
            update_requests=updates,
            progress=progress,
            response_id=self.response_id if response_id is None else response_id,
        )
        answer = await self.channel.call(protocols.ALLOCATE, request)
        if response_id is None:
            self.response_id = answer.response_id
            self.nodes.learn(answer.nm_tokens)
            self.granted += map(Container.of, answer.allocated_containers)
            self.completed += map(ContainerStatus.of, answer.completed_container_statuses)
            self.updated += (Container.of(each.container) for each in answer.updated_containers)
            self.node_updates += map(NodeReport.of, answer.updated_nodes)
        return answer

    async def idle(self) -> None:
        await self.allocate()
        await asyncio.sleep(PAUSE)

    async def gets_no_more(self) -> None:
        """Asserts that nothing more is granted, or on its way: container reports also show a pod that is starting.

        This is for an ask that must wait, behind which `settle` would wait too.
        """
        for _ in range(QUIET_BEATS):
            await self.idle()
        known = {each.id for each in self.granted}
        assert [each for each in await self.live() if each not in known and (each.number > 1 or not self.folder)] == []

    async def until(self, found: Callable[[], T | None]) -> T:
        """Sends heartbeats until `found` gives a value."""

        async def heartbeat() -> T | None:
            await self.allocate()
            return found()

        return found() or await eventually(heartbeat)

    async def get(self, count: int = 1, size: Resource = SMALL) -> list[Container]:
        before = len(self.granted)
        await self.allocate(ask(count, size))
        return await self.until(lambda: self.granted[before:] if len(self.granted) >= before + count else None)

    async def run(self, command: str = FOREVER) -> Container:
        """Gets a container and starts a command in it. Returns once the command has begun."""
        [container], mark = await self.get(), self.target.folder() / "began"
        await self.nodes.start(container, Launch(f"echo >{mark}; {command}"))
        await self.until(mark.exists)
        return container

    async def ending(self, container: Container) -> ContainerStatus:
        return await self.until(lambda: next((each for each in self.completed if each.id == container.id), None))

    async def settle(self) -> None:
        """Shows that all earlier asks have been served, by getting a container of a later priority."""
        await self.allocate(ask(1, priority=1000))
        marker = await self.until(lambda: next((each for each in self.granted if each.priority == 1000), None))
        self.granted.remove(marker)
        await self.allocate(release=[marker.id])
        await self.ending(marker)

    async def finish(self, status: FinalStatus = FinalStatus.SUCCEEDED, diagnostics: str = "") -> bool:
        request = calls.FinishRequest(final_application_status=convert.FINAL_STATUSES[status], diagnostics=diagnostics)
        return (await self.channel.call(protocols.FINISH, request)).is_unregistered

    def exit(self, code: int) -> None:
        """Makes a managed master's container exit with this code."""
        assert self.folder is not None
        (self.folder / f"{self.attempt.number:02d}.exit").write_text(str(code))

    async def successor(self) -> "ByHand":
        """Waits for the next attempt, and gives its master."""
        assert self.folder is not None
        return await self.target.master_of(AttemptId(self.id, self.attempt.number + 1), self.folder)

    async def report(self, until: Callable[[ApplicationReport], bool] = lambda report: False) -> ApplicationReport:
        return await self.target.yarn.wait(self.id, until)

    async def reaches(self, state: ApplicationState) -> ApplicationReport:
        report = await self.report(lambda report: report.state is state)
        assert report.state is state, report
        return report

    async def attempt_report(self) -> records.AttemptReport:
        request = calls.OneAttempt(application_attempt_id=convert.from_attempt_id(self.attempt))
        return (await self.target.yarn.channel.call(protocols.ATTEMPT, request)).application_attempt_report

    async def attempt_reaches(self, state: records.AttemptState) -> records.AttemptReport:
        async def probe() -> records.AttemptReport | None:
            report = await self.attempt_report()
            return report if report.yarn_application_attempt_state == state else None

        return await eventually(probe)

    async def live(self) -> dict[ContainerId, records.ContainerReport]:
        request = calls.OneAttempt(application_attempt_id=convert.from_attempt_id(self.attempt))
        answer = await self.target.yarn.channel.call(protocols.CONTAINERS, request)
        return {convert.container_id(each.container_id): each for each in answer.containers}
