"""Turns a Hadoop master's counts of containers into containers, one at a time (ALLOC-1 to ALLOC-4, ALLOC-12)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from kubeyarn.core.lifecycle import blacklists
from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, Request, SchedulerRequestKey
from kubeyarn.core.model.locality import Locality
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.model.registration import AllocateRequest, OutstandingRequest, Registration
from kubeyarn.core.records.endings import aborted
from kubeyarn.core.scheduler.capacity import Capacity

CANCELLED = aborted("Its master no longer wanted it.")


@dataclass(eq=False)
class OutstandingRequests:
    """Keeps one container waiting for each request of a master that is not met yet.

    A pod takes seconds to start, so the containers that are granted but not ready count against their request too.
    """

    containers: Containers
    capacity: Capacity
    node_manager_use: Callable[[Application], NodeManagerUse]
    clock: Callable[[], float]

    def update(self, application: Application, request: AllocateRequest) -> None:
        """Takes the asks and the changes to the blacklist of one allocate call."""
        registration, nodes = application.registration, self.capacity.nodes
        assert registration is not None
        for place in request.places:
            locality = registration.localities.setdefault(place.key, Locality())
            locality.put(self._host_of(application, place.name), place.count, relax=place.relax)
        for ask in request.asks:  # A count replaces the one before it, and so does a size (ALLOC-1).
            outstanding = registration.outstanding.setdefault(ask.key, OutstandingRequest(ask, 0))
            if (outstanding.request.size, outstanding.request.label) != (ask.size, ask.label):
                self._cancel(outstanding, keep=0)
            outstanding.request, outstanding.count = ask, ask.count
        touched = [each.key for each in request.asks] + [each.key for each in request.places]
        if request.blacklist_additions or request.blacklist_removals:
            self._update_blacklist(application, registration, request)
            touched += registration.outstanding
        for key in dict.fromkeys(touched):
            if key in registration.outstanding:
                outstanding = registration.outstanding[key]
                for container in list(outstanding.coming):
                    if not _suits(container, outstanding, registration, nodes):
                        self._drop(outstanding, container)
                self._fill(application, registration, outstanding)
        registration.localities = {key: each for key, each in registration.localities.items() if each.counts}

    def placement(self, container: Container) -> Placement | None:
        """Chooses where a container may run, or gives None if no node will do.

        That is done at the grant, when it is known where the containers before it went.
        """
        application, outstanding = container.application, _request_of(container)
        if (registration := application.registration) is None or outstanding is None:
            return container.request.placement
        request, avoid = outstanding.request, registration.avoid
        if application.agents.needs_shuffle and self.capacity.without_shuffle:
            avoid |= self.capacity.without_shuffle
        wanted = Placement(request.label, (), request.is_strict, avoid, container.request.placement.requirements)
        if locality := registration.localities.get(request.key):
            left = outstanding.count - len(outstanding.coming) + 1
            return locality.next(
                wanted, left, outstanding.coming, self.capacity.nodes, self._node_managers_for(application)
            )
        return None if wanted.is_strict else wanted

    def granted(self, container: Container) -> None:
        """Lets the next container of the same request begin to wait."""
        if (registration := container.application.registration) and (outstanding := _request_of(container)):
            self._fill(container.application, registration, outstanding)

    def ready(self, container: Container) -> None:
        """Puts the container in the next answer. Its request's count falls now, before the master knows (ALLOC-2)."""
        registration, outstanding = container.application.registration, _request_of(container)
        if registration is None or outstanding is None or container.stopping or container.ending:
            return
        del outstanding.coming[container]
        outstanding.count, outstanding.losses = outstanding.count - 1, 0
        registration.ready[container] = outstanding
        locality = registration.localities.get(outstanding.request.key)
        if locality and (node := self.capacity.nodes.get(container.node or "")):
            outstanding.met[container] = locality.take(node)
        self._fill(container.application, registration, outstanding)

    def ended(self, container: Container) -> None:
        """Asks again for a container that ended before its master received it (ALLOC-12)."""
        application, registration = container.application, container.application.registration
        if registration is None:
            return
        if outstanding := _request_of(container):
            del outstanding.coming[container]
        elif (outstanding := registration.ready.pop(container, None)) and outstanding.request.count:
            request = outstanding.request
            for name, relax in outstanding.met.pop(container, {}).items():
                locality = registration.localities.setdefault(request.key, Locality())
                locality.put(name, locality.counts[name] + 1, relax=relax)
            outstanding = registration.outstanding.setdefault(request.key, OutstandingRequest(request, 0))
            outstanding.count += 1
        else:
            return  # The master has had it, or has cancelled the request since.
        outstanding.losses += 1
        outstanding.not_before = container.backoff(outstanding.losses, self.clock())
        self._fill(application, registration, outstanding)

    def _node_managers_for(self, application: Application) -> Mapping[str, str]:
        """Gives the names of the NodeManagers by their hosts, or none if the application may not use them."""
        known = self.capacity.node_manager_at
        return known if known and self.node_manager_use(application) is not NodeManagerUse.NEVER else {}

    def _host_of(self, application: Application, name: str) -> str:
        """A master takes a pod's address for a host, so that stands for the pod's node. Any other name is kept."""
        addresses = application.agents.addresses
        is_machine = name in self.capacity.nodes or name in self._node_managers_for(application)
        return addresses[name][1] if name in addresses and not is_machine else name

    def _update_blacklist(self, application: Application, registration: Registration, request: AllocateRequest) -> None:
        registration.blacklist |= {name: self._host_of(application, name) for name in request.blacklist_additions}
        for name in request.blacklist_removals:
            registration.blacklist.pop(name, None)
        registration.blacklist = dict(list(registration.blacklist.items())[-blacklists.MAX_NAMES :])
        registration.avoid = blacklists.avoided(application, registration.blacklist, self.capacity.usable)

    def _fill(self, application: Application, registration: Registration, outstanding: OutstandingRequest) -> None:
        """Cancels the containers that are too many, or adds one that waits if there are too few."""
        request, coming = outstanding.request, outstanding.coming
        self._cancel(outstanding, keep=outstanding.count)
        is_waiting = bool(coming) and next(reversed(coming)).id is None
        if not outstanding.count:
            del registration.outstanding[request.key]
        elif len(coming) < outstanding.count and not is_waiting and not application.ended:
            asked = Request(request.key.priority, request.size, Placement(request.label), outstanding.not_before)
            container = Container(application, request.charge, application.attempt_number, request.key, asked)
            coming[container] = None
            self.containers.add(container)

    def _cancel(self, outstanding: OutstandingRequest, keep: int) -> None:
        while len(outstanding.coming) > keep:
            self._drop(outstanding, next(reversed(outstanding.coming)))

    def _drop(self, outstanding: OutstandingRequest, container: Container) -> None:
        del outstanding.coming[container]
        self.containers.cancel(container, CANCELLED)


def _suits(
    container: Container, outstanding: OutstandingRequest, registration: Registration, nodes: Mapping[str, Node]
) -> bool:
    """Whether a pod that is on its way still answers its request. A pod's affinity cannot be changed."""
    if container.id is None:
        return True
    request, given, avoid = outstanding.request, container.request.placement, registration.avoid
    locality = registration.localities.get(request.key, Locality())
    if node := nodes.get(container.node or ""):
        return avoid.isdisjoint((node.host, node.rack)) and (not request.is_strict or locality.names(node))
    is_named = not given.is_strict or locality.wants_all(given.places)
    is_avoiding = given.avoid >= avoid if container.application.agents.needs_shuffle else given.avoid == avoid
    return is_named and is_avoiding and given.is_strict == request.is_strict


def _request_of(container: Container) -> OutstandingRequest | None:
    """Gives the request for which this container is on its way, if it is."""
    registration, role = container.application.registration, container.role
    if registration is None or not isinstance(role, SchedulerRequestKey):
        return None
    outstanding = registration.outstanding.get(role)
    return outstanding if outstanding and container in outstanding.coming else None
