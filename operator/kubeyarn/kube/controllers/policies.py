"""Keeps the core in step with the namespaces' policies: what each waiting pod would cost, and what quotas have left."""

import asyncio
import logging
from dataclasses import dataclass, replace

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container, Master, Member
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.steps import Steps, for_each
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.warm_pools import WarmPools
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES
from kubeyarn.kube.client.metadata import key_of
from kubeyarn.kube.convert.node_requirements import requirements_of
from kubeyarn.kube.pods.cost import as_admitted
from kubeyarn.kube.pods.policy import covers, quota_amounts, quota_cost
from kubeyarn.kube.tracked import Index, TrackedApplication
from kubeyarn.slices import sliced

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
_CONTAINERS = f"count/{kinds.CONTAINER.plural}.{GROUP}"


def _requested_size(owner: TrackedApplication, container: Container) -> Resource:
    """Gives the size of the container's `main`. One that has no size of its own yet has that of the spec."""
    launch = owner.launch_of(container.role) if isinstance(container.role, Member | Master) else None
    return launch.resources.to_resource() if launch and container.request.size is None else container.capability


@dataclass(eq=False)
class PolicyController:
    """The event handlers for LimitRanges, ResourceQuotas and RuntimeClasses."""

    cluster: Cluster
    informers: Informers
    index: Index
    policies: Policies
    pools: WarmPools
    schedule: asyncio.Event

    def __post_init__(self) -> None:
        self._scheduler = self.cluster.scheduler
        self._quotas = self._scheduler.quotas.by_namespace
        self._scheduler.quotas.cost = self._cost
        self.policies.on_change = lambda namespace: self._begin(self._reprice(namespace))

    async def listen(self) -> None:
        informers = self.informers
        await informers.limit_ranges.listen(self.policies.on_event)
        await informers.runtime_classes.listen(self.policies.on_event)
        await informers.quotas.listen(self._quota_changed)

    async def run(self) -> None:
        """Keeps bringing each quota's usage up to date.

        The core counts a granted container itself until the quota's status is known to include its pod. That is known
        once the quota has been read after the pod was made.
        """
        while True:
            await asyncio.sleep(POLL_SECONDS)
            for namespace, quota in [(name, each) for name, own in self._quotas.items() for each in own.values()]:
                if made := [each async for each in sliced(list(quota.unmade)) if self._has_pod(each)]:
                    try:
                        await self.informers.quotas.read((namespace, quota.name))
                    except FAILURES as error:
                        log.debug("Could not read ResourceQuota %s in %s: %r", quota.name, namespace, error)
                        continue
                    async for container in sliced(made):
                        quota.made(container)
                self._count(namespace, quota, is_looser=bool(made))

    def _has_pod(self, container: Container) -> bool:
        return (tracked := self.index.containers.get(container)) is not None and tracked.pod_uid is not None

    def _quota_changed(self, old: Json | None, new: Json | None) -> None:
        namespace, name = key_of(new or old or {})
        assert namespace is not None
        own = self._quotas.setdefault(namespace, {})
        if new is None:
            del own[name]
        else:
            quota = own.setdefault(name, Quota(name))
            quota.written = new.get("spec", {}).get("hard", {})
            quota.hard = quota_amounts(quota.written)
            self._count(namespace, quota, is_looser=False)
        self.policies.on_event(old, new)

    def _count(self, namespace: str, quota: Quota, *, is_looser: bool) -> None:
        """Takes a quota's usage from its status, and wakes the scheduler if more may fit now.

        Warm pods are subtracted, since they give way to any container that the quota refuses.
        """
        before = quota.counted
        body = self.informers.quotas.objects.get((namespace, quota.name), {})
        quota.counted = quota_amounts(body.get("status", {}).get("used", {}))
        for pool in self.pools.values():
            if made := [each for each in pool.pods.values() if each.uid and each.key[0] == namespace]:
                size, template = made[0].blueprint.size, made[0].blueprint.shape.template
                spec = as_admitted(size, template, self.policies.defaults_in(namespace), has_agent=True)
                if covers(body.get("spec", {}), spec):
                    quota.counted -= quota_cost(spec).times(len(made))
        if is_looser or (before - quota.counted).positive():
            self._begin(self._scheduler.reconsider_all(namespace))

    def _cost(self, container: Container, quota: Quota) -> Resource:
        """Gives what a container would take of a quota: its pod, and its YarnContainer if that is not written yet."""
        if (owner := self.index.applications.get(container.application.key)) is None:
            return Resource()
        if (key := (_requested_size(owner, container), container.has_agent, quota.name)) not in owner.quota_costs:
            defaults = self.policies.defaults_in(owner.namespace)
            spec = as_admitted(key[0], owner.spec.pod_template, defaults, has_agent=container.has_agent)
            is_covered = covers(defaults.policy.quotas.get(quota.name, {}), spec)
            owner.quota_costs[key] = quota_cost(spec) if is_covered else Resource()
        cost = {**owner.quota_costs[key], _CONTAINERS: int(not container.in_store.exists)}
        return Resource({name: cost[name] for name in quota.hard if cost.get(name)})

    def _begin(self, steps: Steps[None]) -> None:
        self._scheduler.backlog.begin(steps)
        self.schedule.set()

    def _reprice(self, namespace: str | None) -> Steps[None]:
        """Works out again what pods will cost, after a change of policy in this namespace, or in all if it is None."""
        for owner in list(self.index.applications.values()):
            owner.quota_costs.clear()
            if namespace in (None, owner.namespace) and not owner.application.ended:
                yield from self._reprice_application(owner)
            yield
        yield from self.cluster.idle_pods.recount()
        yield from self._scheduler.reconsider_all(namespace)

    def _reprice_application(self, owner: TrackedApplication) -> Steps[None]:
        application, template = owner.application, owner.spec.pod_template or {}

        def charge(size: Resource) -> Resource:
            return self.policies.charge(owner, size, has_agent=application.speaks_hadoop)

        def follow(container: Container) -> None:
            if container in self._scheduler.tracker.allocated:
                self._scheduler.quotas.recount(container, 1)
            elif not container.ending:
                size = self.policies.charge(owner, _requested_size(owner, container), has_agent=container.has_agent)
                self.cluster.replace_request(container, size)

        application.context.requirements = requirements_of(
            template.get("spec", {}), self.policies.defaults_in(None).runtime_class_of(template)
        )
        if owner.spec.master:
            application.context.master_size = charge(owner.spec.master.resources.to_resource())
        for group in owner.spec.groups or ():
            application.groups[group.name].size = charge(group.resources.to_resource())
        for each in application.registration.outstanding.values() if application.registration else ():
            each.request = replace(each.request, charge=charge(each.request.size))
        yield from for_each(application.containers.live, follow)
