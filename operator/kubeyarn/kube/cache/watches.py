"""The watch that fills each informer, and the order in which they are first listed."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from kubeyarn.kube.cache import pod_warnings
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import patiently
from kubeyarn.kube.client.event_recorder import EventRecorder
from kubeyarn.kube.client.metadata import CONTAINER_ID, NOT_RETIRED
from kubeyarn.kube.client.watch import Watch
from kubeyarn.kube.convert import nodes
from kubeyarn.together import first_to_end

# The API server has no cache of Events, so their list can be slow. The operator starts without them after this long.
EVENTS_SECONDS = 10


class Watches:
    """kopf watches applications, containers and queues. Other kinds have a leaner watch, which reads plain dicts."""

    def __init__(
        self,
        informers: Informers,
        namespaces: Sequence[str],
        events: EventRecorder,
        more: Sequence[Watch],
        *,
        counts_other_pods: bool,
    ) -> None:
        """`more` are watches of informers that belong to other parts of the operator."""
        in_use = {"fieldSelector": NOT_RETIRED}
        self.queues = Watch(informers.queues)
        self.applications = Watch(
            informers.applications, namespaces, in_use, partial(events.not_served, kinds.APPLICATION)
        )
        self.containers = Watch(
            informers.containers, namespaces, in_use, partial(events.not_served, kinds.CONTAINER), self.applications
        )
        self.by_kopf = self.queues, self.applications, self.containers
        self._own = [
            Watch(informers.pods, namespaces, {"labelSelector": CONTAINER_ID}, after=self.containers),
            Watch(informers.nodes),
            Watch(informers.limit_ranges, namespaces),
            Watch(informers.quotas, namespaces),
            Watch(informers.runtime_classes),
            *([Watch(informers.other_pods, None, nodes.OTHER_PODS)] if counts_other_pods else []),
            *more,
        ]
        self._needed = *self.by_kopf, *self._own
        self._warnings = Watch(informers.warnings.informer, namespaces, pod_warnings.SELECTORS)

    async def run(self, seconds: int) -> None:
        """Keeps the watches open that kopf does not. Each is opened again after this many seconds."""
        await first_to_end(*(each.run(seconds) for each in (*self._own, self._warnings)))

    async def resync(self, period: float) -> None:
        """Lists every kind again now and then, to make up for what a watch has missed."""
        await first_to_end(*(each.resync(period) for each in self._needed))

    async def until_synced(self) -> None:
        """Returns once each informer has every object of its kind."""
        # kopf only watches, and we make the list. One that is made after the watch has opened leaves no gap.
        for watch in self.by_kopf:
            await watch.opened.wait()
            await patiently(watch.relist)
        for watch in self._own:
            await watch.opened.wait()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._warnings.listed.wait(), EVENTS_SECONDS)

    def note_opened(self, path: str, query: Mapping[str, str]) -> None:
        """Takes the path and the query of a watch request that the API server has accepted."""
        selectors = {name: value for name, value in query.items() if name.endswith("Selector")}
        for watch in self._needed:
            if path.endswith(watch.path) and selectors == watch.selectors:
                watch.note_opened(int(query.get("resourceVersion", 0)))

    def troubles(self, watch_seconds: int) -> list[str]:
        """Says what is wrong with each watch that has died, for the liveness probe."""
        return [trouble for watch in self._needed if (trouble := watch.trouble(watch_seconds))]
