"""Builds the core and the controllers, gives each controller what it uses, and runs them."""

import asyncio
import time
from collections.abc import Sequence

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.records.ids import Epoch
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.steps import Steps, for_each
from kubeyarn.history.client import History
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.cache.warm_pools import WarmPools
from kubeyarn.kube.client.event_recorder import EventRecorder
from kubeyarn.kube.controllers.applications.controller import ApplicationController
from kubeyarn.kube.controllers.applications.history import HistoryRecorder
from kubeyarn.kube.controllers.applications.history_writer import HistoryWriter
from kubeyarn.kube.controllers.applications.new import NewApplications
from kubeyarn.kube.controllers.applications.submissions import Submissions
from kubeyarn.kube.controllers.applications.token_renewal import TokenRenewal
from kubeyarn.kube.controllers.auto_queues import AutoQueues
from kubeyarn.kube.controllers.containers.consoles import Consoles, Copier
from kubeyarn.kube.controllers.containers.controller import ContainerController
from kubeyarn.kube.controllers.containers.new import NewContainers
from kubeyarn.kube.controllers.containers.node_manager_orders import NodeManagerOrders
from kubeyarn.kube.controllers.containers.pod_reports import PodReports
from kubeyarn.kube.controllers.containers.pod_writes import PodWrites
from kubeyarn.kube.controllers.containers.resizes import PodResizes
from kubeyarn.kube.controllers.ended import EndedObjects
from kubeyarn.kube.controllers.node_managers import NodeManagerController
from kubeyarn.kube.controllers.nodes import NodeController
from kubeyarn.kube.controllers.orphan_pods import OrphanPods
from kubeyarn.kube.controllers.policies import PolicyController
from kubeyarn.kube.controllers.queues import QueueController
from kubeyarn.kube.controllers.recovery import ResourceRecovery
from kubeyarn.kube.controllers.scheduling import SchedulingLoop
from kubeyarn.kube.controllers.warm_pods import WarmPods
from kubeyarn.kube.controllers.warm_pools import WarmPoolController
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.tracked import Index
from kubeyarn.renewal.renewer import Renewer
from kubeyarn.slices import finished
from kubeyarn.together import first_to_end

# These are the workers for each namespace.
CONTAINER_WORKERS = 16
OTHER_WORKERS = 4
TICK_SECONDS, MOST_TICK_SECONDS = 0.5, 4


class Controllers:
    """All controllers of one run of the operator. Call `recover` once, and then `run`."""

    def __init__(
        self,
        informers: Informers,
        events: EventRecorder,
        epoch: Epoch,
        settings: ClusterSettings,
        defaults: PodDefaults,
        *,
        namespaces: Sequence[str],
        home: str,
        copier: Copier | None,
        renewer: Renewer | None,
        history: History | None,
    ) -> None:
        """`home` is the operator's own namespace. With no log server, `copier` and `history` are None."""
        self.informers = informers
        self.index = index = Index()
        self.work = work = WorkQueues(informers.containers)
        self.cluster = cluster = Cluster(epoch, settings, time.time, work.mark)
        self.queues = queues = QueueSpecs(cluster, work.queues.add)
        self.policies = policies = Policies(
            defaults, informers.limit_ranges, informers.quotas, informers.runtime_classes
        )
        self.checks = checks = AdmissionChecks(cluster, queues, policies)
        self.auto_queues = AutoQueues(cluster, informers.queues, queues)
        pools = WarmPools()

        renewal = TokenRenewal(cluster, index, events, renewer)
        self.submissions = Submissions(informers.applications, index, work, renewal, home)
        writer = HistoryWriter(history) if history else None
        self.history = recorder = HistoryRecorder(cluster, informers.applications, index, work, writer)
        self.applications = ApplicationController(
            cluster,
            informers.applications,
            index,
            work,
            checks,
            events,
            recorder,
            serves_rpc=defaults.agent is not None,
        )
        self._new_applications = NewApplications(
            cluster,
            informers,
            index,
            work,
            queues,
            self.auto_queues,
            policies,
            checks,
            self.submissions,
            self.applications,
        )

        self._consoles = consoles = Consoles(cluster, informers, index, work, copier)
        resizes = PodResizes(cluster, informers, queues, policies, checks)
        writes = PodWrites(cluster, informers, index, work, queues, policies, checks, pools, events, resizes, consoles)
        self._pods = PodReports(cluster, informers, index, work, pools, resizes)
        orders = NodeManagerOrders(cluster, informers)
        self._containers = ContainerController(
            cluster, informers, index, work, pools, events, writes, orders, resizes, consoles, recorder
        )
        self._new_containers = NewContainers(cluster, informers, index, policies, checks, events, self._containers)

        self._queue_controller = QueueController(cluster, informers.queues, queues, pools, work.schedule)
        self._nodes = NodeController(cluster, informers.nodes, index, events, defaults.millicores_per_vcore)
        self.node_managers = NodeManagerController(cluster, informers.node_managers, work, events)
        self._policy_controller = PolicyController(cluster, informers, index, policies, pools, work.schedule)
        self._ended = EndedObjects(cluster, informers, index, policies, self.applications)
        self._orphan_pods = OrphanPods(informers, index, pools)
        self._pools = WarmPoolController(cluster, informers, index, work, queues, policies, checks, pools, namespaces)
        self.warm_pods = WarmPods(cluster, informers, index, queues, checks, pools, self._pods)
        self.scheduling = SchedulingLoop(cluster, index, queues, work.schedule, self._pods, self.warm_pods)

        queues.on_settled = self._queues_settled
        cluster.node_monitor.on_change = self._nodes.announce

    async def recover(self) -> None:
        """Rebuilds the core's state from the informers, and from then on passes each change to its event handler."""
        informers, index = self.informers, self.index
        await self._policy_controller.listen()
        await ResourceRecovery(self.cluster, informers, index, self.policies, self.applications, self._pods).run()
        await informers.other_pods.listen(self._nodes.on_other_pod_change)
        await informers.nodes.listen(self._nodes.on_change)
        await informers.queues.listen(self._queue_controller.on_change)
        self.queues.settle()
        await informers.applications.listen(self.applications.on_change)
        await informers.containers.listen(self._containers.on_change)
        await informers.pods.listen(self._pods.on_change)
        await finished(for_each(index.applications.values(), self.applications.remove_if_gone))
        await finished(for_each(index.containers.values(), self._containers.stop_if_gone))
        await finished(self.cluster.review_nodes())
        await self.node_managers.recover()
        await finished(self._tick())

    async def run(self) -> None:
        """Serves the work queues, and runs the scheduler and the tick, until this is cancelled."""
        work = self.work
        await first_to_end(
            self._keep_ticking(),
            self._nodes.keep_confirming(),
            self.scheduling.run(),
            self._policy_controller.run(),
            self.auto_queues.keep_removing(),
            self._pools.run(),
            self._consoles.run(),
            self.history.run(),
            work.finalized_applications.serve(self.history.lift_finalizer, OTHER_WORKERS),
            work.new_applications.serve(self._new_applications.reconcile, OTHER_WORKERS),
            work.new_containers.serve(self._new_containers.reconcile, OTHER_WORKERS),
            work.ended_applications.serve(self._ended.application, OTHER_WORKERS),
            work.ended_containers.serve(self._ended.container, OTHER_WORKERS),
            work.applications.serve(self.applications.reconcile, OTHER_WORKERS),
            work.containers.serve(self._containers.reconcile, CONTAINER_WORKERS),
            work.queues.serve(self._queue_controller.reconcile, OTHER_WORKERS),
            work.node_managers.serve(self.node_managers.reconcile, OTHER_WORKERS),
            work.orphan_pods.serve(self._orphan_pods.reconcile, OTHER_WORKERS),
            work.spent_secrets.serve(self.submissions.discard, OTHER_WORKERS),
        )

    def _queues_settled(self) -> None:
        self.work.schedule.set()
        self.applications.review_soon()

    async def _keep_ticking(self) -> None:
        """In a large cluster the ticks come less often, so that they leave most of the loop to other work."""
        took = 0.0
        while True:
            await asyncio.sleep(max(TICK_SECONDS, min(4 * took, MOST_TICK_SECONDS)))
            began = time.monotonic()
            await finished(self._tick())
            took = time.monotonic() - began

    def _tick(self) -> Steps[None]:
        self.queues.tick()
        self.queues.settle()
        yield from self._pods.tick()
        yield from self.cluster.tick()
        yield from self.applications.tick()
        if self.cluster.scheduler.is_stale:
            self.work.schedule.set()
