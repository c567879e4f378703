"""Handles a master's requests to resize its containers.

A bad request does not fail the allocate call. It gets an update error in the answer instead (CONT-8).
"""

from collections.abc import Mapping, Sequence

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.lifecycle import resizes
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, ResizeState
from kubeyarn.core.records.resources import Resource
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidResourceRequest
from kubeyarn.hadoop.proto.calls_pb2 import AllocateAnswer, ContainerUpdate
from kubeyarn.rpc.asks import Asks

Error = AllocateAnswer.UpdateError
# Masters compare the whole reason with these four, so nothing may be added to them.
UNKNOWN, WRONG_VERSION = "INVALID_CONTAINER_ID", "INCORRECT_CONTAINER_VERSION_ERROR"
OUTSTANDING, OUT_OF_RANGE = "UPDATE_OUTSTANDING_ERROR", "RESOURCE_OUTSIDE_ALLOWED_RANGE"
_GROW, _SHRINK = ContainerUpdate.TYPE_INCREASE_RESOURCE, ContainerUpdate.TYPE_DECREASE_RESOURCE


class Updates:
    """Passes valid resize requests to the core, and converts their outcomes for the master."""

    def __init__(self, cluster: Cluster, asks: Asks) -> None:
        self._cluster = cluster
        self._asks = asks

    def take(self, application: Application, requests: Sequence[ContainerUpdate]) -> list[Error]:
        """Starts each valid resize, and gives an error for each of the others."""
        errors, taken = [], set[Container]()
        most = self._asks.maximum_of(application) if requests else Resource()
        for request in requests:
            container = application.containers.by_id.get(convert.container_id(request.container_id))
            if container is None or not container.is_acquired or container.stopping:
                errors.append(Error(reason=UNKNOWN, update_request=request, current_container_version=-1))
            elif reason := self._take(container, request, most, is_repeated=container in taken):
                errors.append(
                    Error(reason=reason, update_request=request, current_container_version=container.resizing.version)
                )
            else:
                taken.add(container)
        return errors

    def _take(self, container: Container, request: ContainerUpdate, most: Resource, *, is_repeated: bool) -> str:
        """Starts one resize. Gives the reason if it is refused, and otherwise an empty string."""
        if request.container_version != container.resizing.version:
            return WRONG_VERSION
        if is_repeated:
            return OUTSTANDING
        if request.update_type not in (_GROW, _SHRINK):
            return "UPDATE_NOT_SUPPORTED: every container is guaranteed, so none can be promoted or demoted"
        try:
            asked = self._asks.size(
                request.capability, most.at_least(container.capability), container.application.queue
            )
        except InvalidResourceRequest:
            return OUT_OF_RANGE
        current = container.capability
        smaller, larger = (current, asked) if request.update_type == _GROW else (asked, current)
        if not smaller.fits(larger):
            return OUT_OF_RANGE
        node, tracker = self._cluster.nodes.get(container.node or ""), self._cluster.scheduler.tracker
        if node and not tracker.counted(asked).fits(node.capability.at_least(current)):
            return OUT_OF_RANGE
        if container.resizing.current and container.is_resizing:
            # Hadoop's client sends an open request again when it registers again.
            return "" if container.resizing.current.asked == asked else OUTSTANDING
        if why := resizes.refusal(container, asked):
            return f"UPDATE_NOT_SUPPORTED: {why}"
        self._cluster.resizes.ask(container, asked)
        return ""

    def outcomes(
        self, resized: Mapping[Container, bool]
    ) -> tuple[list[tuple[Container, ContainerUpdate.Type]], list[Error]]:
        """Gives the containers that have their new size, and an error for each resize that failed."""
        done, failed = [], []
        for container, was_to_grow in resized.items():
            kind, resize = _GROW if was_to_grow else _SHRINK, container.resizing.current
            if container.ending or container.id is None:
                continue
            if resize is None or resize.state is not ResizeState.REFUSED:
                done.append((container, kind))
                continue
            request = ContainerUpdate(
                container_version=container.resizing.version,
                container_id=convert.from_container_id(container.id),
                update_type=kind,
                capability=convert.from_resource(resize.asked),
            )
            reason = f"UPDATE_FAILED: {resize.message}"
            failed.append(
                Error(reason=reason, update_request=request, current_container_version=container.resizing.version)
            )
        return done, failed
