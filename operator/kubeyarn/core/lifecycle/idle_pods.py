"""Lets a pod with an agent run its application's containers one after another.

When the agent reports that its container has ended and its pod is clean, the pod becomes idle. The application's next
grant that it suits takes it, and so needs no new pod. Otherwise the pod is retired: its agent is told to end `main`,
and it counts against its queue until that has happened. scheduler/idle_capacity.py does the counting.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

from kubeyarn.core.lifecycle import resizes
from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, Reuse, SchedulerRequestKey, WaitCause
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.core.records.endings import aborted
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import NodeState
from kubeyarn.core.scheduler.idle_capacity import IdleCapacity, IdlePod
from kubeyarn.core.scheduler.scheduler import Changed
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Steps, for_each

# A grant looks at this many of its application's idle pods, so that its cost does not grow with their number.
CONSIDERED = 64
# A container waits this long for the pod that it took to be resized, and for that pod's agent to accept it.
TAKE_OVER_SECONDS = 15


@dataclass(eq=False)
class IdlePods:
    """Keeps the idle pods, gives them to new containers, and retires those that are not wanted or are in the way."""

    tracker: UsageTracker
    capacity: IdleCapacity
    containers: Containers
    settings: ClusterSettings
    clock: Callable[[], float]
    changed: Changed
    taken: int = 0  # So many containers have taken an idle pod.
    _pods: dict[Container, IdlePod] = field(default_factory=dict)  # The key is the container that ran in it last.
    _on_offer: dict[Application, dict[IdlePod, None]] = field(default_factory=dict)  # These are not leaving.
    # These containers have taken a pod whose agent has yet to accept them. If that pod must shrink first, the value
    # stands for the part that it has too much.
    _taking_over: dict[Container, IdlePod | None] = field(default_factory=dict)

    def keep(self, container: Container, *, is_clean: bool) -> None:
        """Takes a pod in which `main` outlives this container. One that cannot run another is retired at once."""
        application, pod = container.application, IdlePod(container, container.size, self.clock())
        pod.quota_costs = dict(self.tracker.quotas.covering(container))
        self._pods[container], container.pod.reuse = pod, Reuse.IDLE
        self._on_offer.setdefault(application, {})[pod] = None
        self.capacity.add(pod)
        if not (is_clean and _may_be_followed(container)) or self._must_leave(pod):
            self._retire(pod)

    def has_any(self, application: Application) -> bool:
        return application in self._on_offer

    def almost_ready(self, application: Application) -> list[Container]:
        """Gives the application's containers that have taken a pod just now, and need only be stored."""
        own = application.containers.starting if application.registration else ()
        return [each for each in own if each.pod.first_container and not each.is_acquired and not each.pod.needs_resize]

    def retire(self, container: Container) -> None:
        """Sees that this container is the last in its pod. If the pod is idle, it is retired now."""
        container.pod.is_last = True
        if container.pod.reuse is Reuse.IDLE:
            self._retire(self._pods[container])

    def gone(self, container: Container) -> None:
        """Notes that `main` has ended in the pod in which this container ran last."""
        if pod := self._pods.get(container):
            self._drop(pod, Reuse.NONE)

    def choose(self, container: Container, placement: Placement) -> IdlePod | None:
        """Chooses a pod for a container that is about to be granted.

        One of the right size is best. Of those it takes the newest, so that the pods that are too many stay idle and
        go.
        """
        if not isinstance(container.role, SchedulerRequestKey):
            return None
        resizable = None
        for pod in islice(reversed(self._on_offer.get(container.application, {})), CONSIDERED):
            is_exact = pod.last.capability == container.capability
            if (is_exact or not resizable) and self._suits(pod, container, placement):
                if is_exact:
                    return pod
                resizable = pod
        return resizable

    def granted(self, container: Container, pod: IdlePod | None) -> None:
        """Gives a new container the pod that was chosen for it, or else makes way for a new pod."""
        if pod is None:
            return self.capacity.make_way(container, container.size, self._retire)
        excess, growth = (pod.size - container.size).positive(), (container.size - pod.size).positive()
        self.containers.follow(container, pod.last)
        self._taking_over[container] = rest = IdlePod(container, excess, pod.since, is_leaving=True) if excess else None
        if rest:
            self.capacity.add(rest)
        self._drop(pod, Reuse.PASSED_ON)
        self.taken += 1
        return self.capacity.make_way(container, growth, self._retire)

    def grown(self, container: Container) -> None:
        """Makes way for the growth of a running container, which has just been charged."""
        self.capacity.make_way(container, container.growth, self._retire)

    def settled(self, container: Container) -> None:
        """Notes that the container's agent has accepted it, or that it has ended."""
        if rest := self._taking_over.pop(container, None):
            self.capacity.remove(rest)

    def cannot_resize(self, container: Container, why: str) -> None:
        """Gives up a container whose pod could not be resized. It is asked for again, and gets no such pod then."""
        container.application.context.has_resizable_pods = False
        self.containers.stop(container, aborted(f"The idle pod that it was given could not be resized: {why}"))

    def recount(self) -> Steps[None]:
        """Counts each pod against the ancestors that its queue has now, after the tree has changed."""
        return for_each(self._pods, self._recount)

    def tick(self) -> Steps[None]:
        yield from for_each(self._pods, self._check)
        yield from for_each(self._taking_over, self._check_take_over)

    def _recount(self, container: Container) -> None:
        if pod := self._pods.get(container):
            self._pods[container] = moved = replace(pod)
            if self._withdraw(pod):
                self._on_offer.setdefault(container.application, {})[moved] = None
            self.capacity.add(moved)
            self.capacity.remove(pod)

    def _check(self, container: Container) -> None:
        if container.pod.reuse is Reuse.IDLE and self._must_leave(pod := self._pods[container]):
            self._retire(pod)

    def _check_take_over(self, container: Container) -> None:
        if container in self._taking_over and self.clock() - (container.allocation.granted_at or 0) > TAKE_OVER_SECONDS:
            if container.pod.needs_resize:
                self.cannot_resize(container, f"its node did not do that within {TAKE_OVER_SECONDS} s")
            else:
                self.containers.stop(container, aborted("The agent of the idle pod that it was given did not answer."))

    def _must_leave(self, pod: IdlePod) -> bool:
        node = self.tracker.capacity.nodes.get(pod.last.node or "")
        if node is None or node.state is not NodeState.RUNNING or pod.last.application.ended:
            return True
        return abs(self.clock() - pod.since) >= self.settings.idle_pod_seconds or self._is_in_the_way(pod, node)

    def _is_in_the_way(self, pod: IdlePod, node: Node) -> bool:
        """Whether this pod may keep the pod of an earlier grant off its node, or out of a ResourceQuota."""
        namespace = pod.last.application.profile.namespace
        return self.tracker.fit.is_needed(node.name, self.tracker.counted(pod.size)) or any(
            each.application.profile.namespace == namespace
            if each.pod.cause is WaitCause.QUOTA
            else self.tracker.may_keep_off(each, node, pod.size)
            for each in self.containers.crowded_out
        )

    def _suits(self, pod: IdlePod, container: Container, placement: Placement) -> bool:
        application, last, size = container.application, pod.last, self.tracker.counted(container.size)
        if self._must_leave(pod) or application.registration is None:
            return False
        node = self.tracker.capacity.nodes[last.node or ""]
        # MapReduce blacklists a pod's address long before its node is avoided.
        if not placement.admits(node) or (
            last.pod.node_id and last.pod.node_id.host in application.registration.blacklist
        ):
            return False
        if last.capability != container.capability and (
            not application.context.has_resizable_pods or resizes.refusal(last, container.capability)
        ):
            return False
        needs_capacity = node.is_overridden or not container.size.fits(pod.size)
        if needs_capacity and self.tracker.capacity.host(node.name).lacks(size):
            return False
        # Being near its data is worth the wait for a new pod, if such a node has the capacity.
        for is_racks, own in ((False, node.name), (True, node.rack)):
            places = tuple(each for each in placement.places if is_rack(each) == is_racks)
            if own in places:
                break
            if places and self.tracker.fit.has_space(replace(placement, places=places, is_strict=True), size):
                return False
        return True

    def _retire(self, pod: IdlePod) -> None:
        self._withdraw(pod)
        self.capacity.mark_leaving(pod)
        pod.last.pod.reuse, pod.last.pod.agent_asked_at = Reuse.LEAVING, self.clock()
        self.changed(pod.last)

    def _drop(self, pod: IdlePod, reuse: Reuse) -> None:
        self._withdraw(pod)
        del self._pods[pod.last]
        pod.last.pod.reuse = reuse
        self.capacity.remove(pod)
        self.changed(pod.last)

    def _withdraw(self, pod: IdlePod) -> bool:
        """Takes the pod off offer, and says whether it was on offer."""
        own = self._on_offer.get(pod.last.application, {})
        if pod not in own:
            return False
        del own[pod]
        if not own:
            del self._on_offer[pod.last.application]
        return True


def _may_be_followed(container: Container) -> bool:
    """Whether the container leaves its pod in a known state, and nothing has marked it as the pod's last."""
    pod = container.pod
    is_pod_stopping = container.stopping and not pod.is_kept_on_stop
    return not (pod.is_last or pod.refusal or container.resizing.current or is_pod_stopping)
