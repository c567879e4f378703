"""Turns each change to a resource, pod or node into the core's commands. Nothing here waits."""

import time

from kubeyarn.api.application import ApplicationSpec, MasterReport
from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec
from kubeyarn.api.values import seconds
from kubeyarn.core.application import Contact, clamped
from kubeyarn.core.endings import RELEASED, STOPPED
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import FinalStatus
from kubeyarn.kube import container_status, kinds, nodes, outcomes
from kubeyarn.kube.agent_outcomes import read_agent_pod
from kubeyarn.kube.books import Books
from kubeyarn.kube.metadata import has_finalizer, is_deleting, key_of, pod_name, reference, uid_of
from kubeyarn.kube.news import News
from kubeyarn.kube.records import ApplicationRecord, ContainerRecord
from kubeyarn.kube.submissions import is_submitted


def _without_version(body: Json) -> Json:
    return body | {"metadata": body["metadata"] | {"resourceVersion": None}}


class Intake:
    def __init__(self, books: Books, fixed_capacity: Resource | None, node_expiry: float) -> None:
        self._books = books
        self._cluster = books.cluster
        self._fixed_capacity = fixed_capacity
        self._node_expiry = node_expiry
        self._capacity_changed = self._nodes_changed = True
        self._lost_nodes: set[str] = set()
        self._unsteady: set[ContainerRecord] = set()

    def listen(self) -> None:
        mirrors = self._books.mirrors
        mirrors.nodes.listen(self._node_changed)
        mirrors.other_pods.listen(self._room_changed)
        mirrors.queues.listen(self._queue_changed)
        mirrors.applications.listen(self._application_changed)
        mirrors.containers.listen(self._container_changed)
        mirrors.pods.listen(self._pod_changed)
        self.tick()

    def tick(self) -> None:
        """What the passing of time changes."""
        known = self._books.mirrors.nodes.objects.values()
        if self._fixed_capacity:
            self._cluster.set_capacity(self._fixed_capacity)
        elif self._capacity_changed:
            self._capacity_changed = False
            others, per_vcore = self._books.mirrors.other_pods.objects, self._books.defaults.millicores_per_vcore
            self._cluster.set_capacity(nodes.capacity(known, others.values(), per_vcore), nodes.usable(known))
        lost = nodes.lost(known, time.time() - self._node_expiry)
        if self._nodes_changed or lost != self._lost_nodes:
            self._nodes_changed = False
            self._cluster.set_nodes(nodes.for_yarn(known, lost, self._books.defaults.millicores_per_vcore))
        newly_lost, self._lost_nodes = lost - self._lost_nodes, lost
        if newly_lost:
            self._lose(newly_lost)
        for record in list(self._unsteady):
            self.follow_pod(record)
        self._cluster.tick()

    def follow_application(self, record: ApplicationRecord, body: Json) -> None:
        spec = record.spec = ApplicationSpec.model_validate(body["spec"])
        record.generation = body["metadata"]["generation"]
        if not record.application.speaks_hadoop:
            report = spec.report or MasterReport()
            contact = Contact(report.host, report.port, report.tracking_url, clamped(report.progress or 0))
            self._cluster.describe(record.application, contact)
        self.follow_finish(record)
        if spec.kill:
            self._cluster.kill(record.application, "Killed on request, through spec.kill.")
        self._cluster.update(
            record.application,
            priority=spec.priority,
            lifetime=seconds(spec.lifetime),
            time_to_live=seconds(spec.ttl_after_finished),
            counts={group.name: group.count for group in spec.groups or ()},
        )

    def follow_finish(self, record: ApplicationRecord) -> None:
        if finish := record.spec.finish:
            self._cluster.finish(record.application, FinalStatus(finish.final_status), finish.diagnostics)

    def follow_container(self, record: ContainerRecord, body: Json | None) -> None:
        if body is not None and body["spec"].get("stop"):
            self._cluster.stop(record.container, STOPPED)
        if body is None or is_deleting(body):
            self._cluster.stop(record.container, RELEASED)
        self._books.dirty.containers.add(record.container)

    def follow_pod(self, record: ContainerRecord) -> None:
        if record.pod_uid is None and (named := self._books.mirrors.pods.objects.get(record.pod_key)):
            record.pod_uid = uid_of(named)
            self._books.dirty.containers.add(record.container)
        pod = self._books.pod_of(record)
        self._unsteady.discard(record)
        if pod is None or record.container.ending:
            return
        node_lost = pod["spec"].get("nodeName") in self._lost_nodes
        container = record.container
        if container.has_agent:
            report = read_agent_pod(pod, time.time(), node_lost=node_lost, started=container.started_at is not None)
        else:
            report = outcomes.read_pod(pod, time.time(), node_lost=node_lost)
        self._cluster.report(container, report)
        if not outcomes.is_steady(pod):
            self._unsteady.add(record)

    def _queue_changed(self, old: Json | None, new: Json | None) -> None:
        name = key_of(new or old or {})[1]
        if new is None:
            del self._books.queues[name]
            self._cluster.set_queue(name, None)
        elif old is None or old["spec"] != new["spec"]:
            spec = self._books.queues[name] = QueueSpec.model_validate(new["spec"])
            self._cluster.set_queue(name, spec.to_limits())

    def _application_changed(self, old: Json | None, new: Json | None) -> None:
        body = new or old or {}
        record = self._books.records.applications.get(uid_of(body))
        if record is None:
            self._books.dirty.new_applications.add(key_of(body))
            if new is None and is_submitted(body) and self._books.defaults.agent:
                self._books.dirty.spent_secrets.add(uid_of(body))
        elif new is None or is_deleting(new):
            del self._books.records.applications[record.uid]
            self._cluster.remove(record.application)
            self._books.drop_secret(record)
            for container in record.containers:
                self._books.dirty.containers.add(container)
        elif old is None or new["metadata"]["generation"] != record.generation:
            self.follow_application(record, new)

    def _container_changed(self, old: Json | None, new: Json | None) -> None:
        body, records = new or old or {}, self._books.records
        key, uid = key_of(body), uid_of(body)
        record = records.by_uid.get(uid)
        if record is None and new is not None:
            awaited = records.unwritten.get(key)
            if awaited and container_status.is_written_as(awaited, new):
                record = awaited
                records.bind(record, uid)
                self._cluster.container_stored(record.container)
        if record is None:
            self._books.dirty.new_containers.add(key)
            self._books.dirty.stray_pods.add((key[0], pod_name(key[1], uid)))
        # The echo of our own status write is no news.
        elif old is None or new is None or _without_version(old)["metadata"] != _without_version(new)["metadata"]:
            self.follow_container(record, new)

    def _pod_changed(self, old: Json | None, new: Json | None) -> None:
        key = key_of(new or old or {})
        record = self._books.records.by_pod.get(key)
        if record is None:
            self._books.dirty.stray_pods.add(key)
            return
        self.follow_pod(record)
        if new is None or record.container.ending or not has_finalizer(new) or uid_of(new) != record.pod_uid:
            self._books.dirty.containers.add(record.container)

    def _node_changed(self, old: Json | None, new: Json | None) -> None:
        self._nodes_changed = True
        self._room_changed(old, new)

    def _room_changed(self, old: Json | None, new: Json | None) -> None:
        if old is None or new is None or _without_version(old) != _without_version(new):
            self._capacity_changed = True

    def _lose(self, lost: set[str]) -> None:
        hit = [each for each in self._books.records.by_uid.values() if each.container.node in lost]
        for owner, node in {(each.owner, each.container.node) for each in hit if not each.container.ending}:
            news = News("NodeUpdated", f"Node {node} is LOST: it has not reported for too long.", warning=True)
            self._books.events.post(owner.namespace, reference(kinds.APPLICATION, owner.name, owner.uid), news)
        for record in hit:
            self.follow_pod(record)
