"""What the services need from Kubernetes, whose layer they may not import."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Literal, Protocol

from kubeyarn.api.application import ApplicationSpec
from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec
from kubeyarn.core.application import Application
from kubeyarn.core.container import Container
from kubeyarn.core.ids import ApplicationId, NodeId
from kubeyarn.core.resources import Resource
from kubeyarn.hadoop.proto.own_pb2 import Claims, Submission


class Store(Protocol):
    """Failures come as YarnErrors."""

    namespaces: Sequence[str]
    shuffle_servers: Mapping[str, NodeId]  # By node.

    @property
    def queues(self) -> Mapping[str, QueueSpec]: ...

    def spec_of(self, key: str) -> ApplicationSpec: ...

    def image_of(self, container: Container) -> str: ...

    def charge(self, size: Resource, template: Json | None) -> Resource:
        """The size of the pod around a container, less its agent."""

    def charge_in(self, application: Application, size: Resource) -> Resource:
        """The size of the whole pod, once it fits the policy of the application's namespace."""

    async def new_id(self, user: str) -> ApplicationId:
        """One that is this user's alone, even after a restart."""

    async def submit(self, namespace: str, spec: ApplicationSpec, submission: Submission) -> None: ...

    def move_refusal(self, application: Application, queue: str) -> str: ...

    async def amend(self, application: Application, changes: Json) -> None:
        """Changes its spec, and waits for the status that answers. A new queue's ACLs are for the caller to check."""

    async def submission_of(self, key: str) -> Submission | None: ...

    async def until(self, stored: Callable[[], bool]) -> None:
        """Looks again each time that an application's status is stored."""

    async def allows(self, user: str, claims: Claims, verb: str, namespace: str) -> bool:
        """Whether Kubernetes lets the user do this to the namespace's YarnApplications."""

    async def runs_at(self, namespace: str, account: str, address: str) -> bool:
        """Whether the address is that of a pod of this service account."""

    def hurry(self, application: Application) -> Awaitable[None] | None:
        """If some of its asks get a warm pod now, a short wait for those containers."""

    async def container_of(self, pod_token: str, *, can_wait: bool) -> Container | Literal["warm"] | None:
        """None for a true pod that has no container of ours. The call of a warm pod is held for a while."""

    def variables_of(self, container: Container) -> Mapping[str, str]:
        """What a pod that is made for its container has in its spec."""
