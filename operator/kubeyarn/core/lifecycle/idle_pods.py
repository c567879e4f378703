"""Lets a pod with an agent run its application's containers one after another.

When the agent reports that its container has ended and its pod is clean, the pod becomes idle. The application's next
grant that it suits takes it, and so needs no new pod. Otherwise the pod is retired: its agent is told to end `main`,
and it counts against its queue until that has happened. scheduler/idle_capacity.py does the counting.

A pod that serves shuffle output shrinks where another would be retired. shrunk_pods.py says how long it then stays.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

from kubeyarn.core.lifecycle import resizes
from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.lifecycle.shrunk_pods import ShrunkPods, without_requests
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, Reuse, SchedulerRequestKey, WaitCause
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.core.records.endings import aborted
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import NodeState
from kubeyarn.core.scheduler.idle_capacity import IdleCapacity, IdlePod
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.scheduler.scheduler import Changed
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Steps, for_each

# A grant looks at this many of its application's idle pods, so that its cost does not grow with their number.
CONSIDERED = 64
# A pod gets this long to be resized, and its agent to accept the container that has taken it.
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
    shrunk: ShrunkPods
    taken: int = 0  # So many containers have taken an idle pod.
    _pods: dict[Container, IdlePod] = field(default_factory=dict)  # The key is the container that ran in it last.
    _on_offer: dict[Application, dict[IdlePod, None]] = field(default_factory=dict)  # These are not leaving.
    # These containers have taken a pod whose agent has yet to accept them. If that pod must shrink first, the value
    # stands for the part that it has too much.
    _taking_over: dict[Container, IdlePod | None] = field(default_factory=dict)

    def keep(self, container: Container, *, is_clean: bool) -> None:
        """Takes a pod that outlives this container. One that cannot run another gives up its capacity at once."""
        application, pod = container.application, IdlePod(container, container.size, self.clock())
        pod.quota_costs = self._quota_costs(pod)
        self._pods[container], container.pod.reuse = pod, Reuse.IDLE
        self._on_offer.setdefault(application, {})[pod] = None
        self.capacity.add(pod)
        container.pod.is_last = not (is_clean and _may_be_followed(container))
        if container.pod.is_last or self._must_leave(pod):
            self._free(pod)

    def has_any(self, application: Application) -> bool:
        return application in self._on_offer

    def almost_ready(self, application: Application) -> list[Container]:
        """Gives the application's containers that have taken a pod just now, and need only be stored."""
        own = application.containers.starting if application.registration else ()
        return [each for each in own if each.pod.first_container and not each.is_acquired and not each.pod.needs_resize]

    def make_last(self, container: Container) -> None:
        """Sees that this container is the last in its pod."""
        container.pod.is_last = True
        if pod := self._pods.get(container):
            self._withdraw(pod)
            if container.pod.reuse is Reuse.IDLE:
                self._free(pod)

    def retire(self, container: Container) -> None:
        """Sees that its pod ends with this container, even if it serves shuffle output."""
        container.pod.is_last = True
        if (pod := self._pods.get(container)) and container.pod.reuse is not Reuse.LEAVING:
            self._retire(pod)

    def main_ended(self, container: Container) -> None:
        """Notes that only the agent is left in its pod, to serve shuffle output."""
        container.pod.has_main_ended = True
        self.make_last(container)

    def output_gone(self, container: Container) -> None:
        """Notes that the pod in which this container ran last has no shuffle output left."""
        container.pod.serves_shuffle = False
        if container.pod.is_shrinking_or_shrunk:
            self._retire(self._pods[container])

    def has_shrunk(self, container: Container, rest: Resource) -> None:
        """Notes that its pod has given up all the capacity that it can, which leaves it with `rest`."""
        old = self._pods.get(container)
        if old is None or not container.pod.is_shrinking_or_shrunk or (old.is_shrunk and old.size == rest):
            return
        self._withdraw(old)
        self._pods[container] = pod = IdlePod(container, rest, self.clock(), is_shrunk=True)
        pod.quota_costs, container.pod.reuse = self._quota_costs(pod), Reuse.SHRUNK
        if not container.pod.is_last:
            self._on_offer.setdefault(container.application, {})[pod] = None
        self.capacity.add(pod)
        self.capacity.remove(old)
        self.changed(container)
        for oldest in self.shrunk.add(container):
            self._retire(self._pods[oldest])
        # The grants that waited for it to shrink must not wait for ever for what is left.
        self.capacity.make_way_again(pod, self._free)

    def gone(self, container: Container) -> None:
        """Notes that the pod in which this container ran last has ended."""
        if pod := self._pods.get(container):
            self.shrunk.give_up(container)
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
            is_exact = pod.last.capability == container.capability and not pod.is_shrunk
            if (is_exact or not resizable) and self._suits(pod, container, placement):
                if is_exact:
                    return pod
                resizable = pod
        return resizable

    def granted(self, container: Container, pod: IdlePod | None) -> None:
        """Gives a new container the pod that was chosen for it, or else makes way for a new pod."""
        if pod is None:
            return self.capacity.make_way(container, container.size, self._free)
        excess, growth = (pod.size - container.size).positive(), (container.size - pod.size).positive()
        self.containers.follow(container, pod.last)
        self._taking_over[container] = rest = IdlePod(container, excess, pod.since, is_leaving=True) if excess else None
        if rest:
            self.capacity.add(rest)
        self._drop(pod, Reuse.PASSED_ON)
        self.taken += 1
        return self.capacity.make_way(container, growth, self._free)

    def grown(self, container: Container) -> None:
        """Makes way for the growth of a running container, which has just been charged."""
        self.capacity.make_way(container, container.growth, self._free)

    def settled(self, container: Container) -> None:
        """Notes that the container's agent has accepted it, or that it has ended."""
        if rest := self._taking_over.pop(container, None):
            self.capacity.remove(rest)

    def cannot_resize(self, container: Container, why: str) -> None:
        """Gives up a container whose pod could not be resized. It is asked for again, and gets no such pod then."""
        ending = aborted(f"The idle pod that it was given could not be resized: {why}")
        if container.pod.serves_shuffle:  # That pod shrinks again, and is not offered any more.
            container.pod.is_last = True
            self.containers.release(container, ending)
        else:
            container.application.context.has_resizable_pods = False
            self.containers.stop(container, ending)

    def recount(self) -> Steps[None]:
        """Counts each pod against the queues and the quotas that it is under now, after those have changed."""
        return for_each(self._pods, self._recount)

    def tick(self) -> Steps[None]:
        yield from for_each(self._pods, self._check)
        yield from for_each(self._taking_over, self._check_take_over)
        if self.shrunk.count:
            yield from for_each(self.containers.crowded_out, self._make_way_for_pod)

    def _quota_costs(self, pod: IdlePod) -> dict[Quota, Resource]:
        costs = dict(self.tracker.quotas.covering(pod.last))
        return without_requests(costs) if pod.is_shrunk and not pod.size else costs

    def _recount(self, container: Container) -> None:
        if pod := self._pods.get(container):
            self._pods[container] = moved = replace(pod, quota_costs=self._quota_costs(pod))
            if self._withdraw(pod):
                self._on_offer.setdefault(container.application, {})[moved] = None
            self.capacity.add(moved)
            self.capacity.remove(pod)

    def _check(self, container: Container) -> None:
        if (pod := self._pods.get(container)) is None:
            return
        match container.pod.reuse:
            case Reuse.IDLE if self._must_leave(pod):
                self._free(pod)
            case Reuse.SHRINKING if abs(self.clock() - (container.pod.agent_asked_at or 0)) > TAKE_OVER_SECONDS:
                self.has_shrunk(container, pod.size)
            case Reuse.SHRUNK:
                node = container.node or ""
                is_needed = pod.size and self.tracker.fit.is_needed(node, self.tracker.counted(pod.size))
                if is_needed or not self.shrunk.is_wanted(container):
                    self._retire(pod)

    def _make_way_for_pod(self, container: Container) -> None:
        if last := self.shrunk.in_the_way_of(container, self._pods):
            self._retire(self._pods[last])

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
        is_barred = self.shrunk.cannot_grow(last, container) if pod.is_shrunk else self._must_leave(pod)
        if is_barred or application.registration is None:
            return False
        node = self.tracker.capacity.nodes[last.node or ""]
        # MapReduce blacklists a pod's address long before its node is avoided.
        if not placement.admits(node) or (
            last.pod.node_id and last.pod.node_id.host in application.registration.blacklist
        ):
            return False
        # A pod with shuffle output keeps its limit, which a kubelet may refuse to lower while those files are cached.
        if last.capability != container.capability and (
            not application.context.has_resizable_pods
            or last.pod.serves_shuffle
            or resizes.refusal(last, container.capability)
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

    def _free(self, pod: IdlePod) -> None:
        """Takes its capacity from a pod: by shrinking it if its shuffle output is wanted, and else by retiring it."""
        if not pod.is_shrunk and self.shrunk.is_wanted(pod.last):
            self._begin_to_leave(pod, Reuse.SHRINKING)
        else:
            self._retire(pod)

    def _retire(self, pod: IdlePod) -> None:
        self.shrunk.give_up(pod.last)
        if pod.last.pod.has_main_ended:  # Its agent ends by itself now, as after any container.
            self._drop(pod, Reuse.NONE)
        else:
            self._begin_to_leave(pod, Reuse.LEAVING)

    def _begin_to_leave(self, pod: IdlePod, reuse: Reuse) -> None:
        self._withdraw(pod)
        self.capacity.mark_leaving(pod)
        pod.last.pod.reuse, pod.last.pod.agent_asked_at = reuse, self.clock()
        self.changed(pod.last)

    def _drop(self, pod: IdlePod, reuse: Reuse) -> None:
        self._withdraw(pod)
        self.shrunk.discard(pod.last)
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
