"""Keeps the core in step with the namespaces' policies: what each waiting pod would cost, and what quotas have left."""

import asyncio
import logging
from dataclasses import replace

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.core.container import Container, Master, Member
from kubeyarn.core.quotas import Quota
from kubeyarn.core.resources import Resource
from kubeyarn.core.steps import Steps, for_each
from kubeyarn.kube import kinds, pods
from kubeyarn.kube.books import Books
from kubeyarn.kube.client import FAILURES
from kubeyarn.kube.metadata import key_of
from kubeyarn.kube.needs import needs_of
from kubeyarn.kube.policy import covers, quota_amounts, quota_cost
from kubeyarn.kube.records import ApplicationRecord
from kubeyarn.slices import sliced

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.25
_CONTAINERS = f"count/{kinds.CONTAINER.plural}.{GROUP}"


def _asked(owner: ApplicationRecord, container: Container) -> Resource:
    launch = owner.launch_of(container.role) if isinstance(container.role, Member | Master) else None
    return launch.resources.to_resource() if launch and container.asked is None else container.capability


class PolicyReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._scheduler = books.cluster.scheduler
        self._quotas = self._scheduler.quotas.by_namespace
        self._scheduler.quotas.cost = self._cost
        books.policies.on_change = lambda namespace: self._begin(self._reprice(namespace))

    async def listen(self) -> None:
        mirrors = self._books.mirrors
        await mirrors.limit_ranges.listen(self._books.policies.hear)
        await mirrors.runtime_classes.listen(self._books.policies.hear)
        await mirrors.quotas.listen(self._quota_changed)

    async def serve(self) -> None:
        """Until a quota is known to count a new pod, we count that ourselves."""
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            for namespace, quota in [(name, each) for name, own in self._quotas.items() for each in own.values()]:
                if made := [each async for each in sliced(list(quota.unmade)) if self._has_pod(each)]:
                    try:
                        await self._books.mirrors.quotas.read((namespace, quota.name))
                    except FAILURES as error:
                        log.debug("Could not read ResourceQuota %s in %s: %r", quota.name, namespace, error)
                        continue
                    async for container in sliced(made):
                        quota.made(container)
                self._count(namespace, quota, is_looser=bool(made))

    def _has_pod(self, container: Container) -> bool:
        return (record := self._books.records.containers.get(container)) is not None and record.pod_uid is not None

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
        self._books.policies.hear(old, new)

    def _count(self, namespace: str, quota: Quota, *, is_looser: bool) -> None:
        """Warm pods are left out, since they give way to any container that the quota refuses."""
        books, before = self._books, quota.counted
        body = books.mirrors.quotas.objects.get((namespace, quota.name), {})
        quota.counted = quota_amounts(body.get("status", {}).get("used", {}))
        for pool in books.pools.values():
            if made := [each for each in pool.pods.values() if each.uid and each.key[0] == namespace]:
                size, template = made[0].blueprint.size, made[0].blueprint.shape.template
                spec = pods.as_admitted(size, template, books.defaults_in(namespace), has_agent=True)
                if covers(body.get("spec", {}), spec):
                    quota.counted -= quota_cost(spec).times(len(made))
        if is_looser or (before - quota.counted).positive():
            self._begin(self._scheduler.reconsider_all(namespace))

    def _cost(self, container: Container, quota: Quota) -> Resource:
        books = self._books
        if (owner := books.records.applications.get(container.application.key)) is None:
            return Resource()
        if (key := (_asked(owner, container), container.has_agent, quota.name)) not in owner.quota_costs:
            defaults = books.defaults_in(owner.namespace)
            spec = pods.as_admitted(key[0], owner.spec.pod_template, defaults, has_agent=container.has_agent)
            is_covered = covers(defaults.policy.quotas.get(quota.name, {}), spec)
            owner.quota_costs[key] = quota_cost(spec) if is_covered else Resource()
        cost = {**owner.quota_costs[key], _CONTAINERS: int(not container.stored)}
        return Resource({name: cost[name] for name in quota.hard if cost.get(name)})

    def _begin(self, steps: Steps[None]) -> None:
        self._scheduler.backlog.begin(steps)
        self._books.dirty.schedule.set()

    def _reprice(self, namespace: str | None) -> Steps[None]:
        for owner in list(self._books.records.applications.values()):
            owner.quota_costs.clear()
            if namespace in (None, owner.namespace) and not owner.application.ended:
                yield from self._reprice_application(owner)
            yield
        yield from self._scheduler.reconsider_all(namespace)

    def _reprice_application(self, owner: ApplicationRecord) -> Steps[None]:
        books, application, template = self._books, owner.application, owner.spec.pod_template or {}

        def charge(size: Resource) -> Resource:
            return books.charge(owner, size, has_agent=application.speaks_hadoop)

        def follow(container: Container) -> None:
            if container in self._scheduler.ledger.holding:
                self._scheduler.quotas.book(container, 1)
            elif not container.ending:
                size = books.charge(owner, _asked(owner, container), has_agent=container.has_agent)
                books.cluster.replace_request(container, size)

        application.needs = needs_of(template.get("spec", {}), books.defaults_in(None).runtime_class_of(template))
        if owner.spec.master:
            application.master_size = charge(owner.spec.master.resources.to_resource())
        for group in owner.spec.groups or ():
            application.groups[group.name].size = charge(group.resources.to_resource())
        for row in application.registration.rows.values() if application.registration else ():
            row.want = replace(row.want, charge=charge(row.want.size))
        yield from for_each(application.live, follow)
