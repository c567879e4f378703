"""Turns each change to a resource, pod or node into the core's commands. Nothing here waits."""

import time
from collections import defaultdict

from kubeyarn.api.application import ApplicationSpec, MasterReport
from kubeyarn.api.model import Json
from kubeyarn.api.values import seconds
from kubeyarn.core.application import Contact, clamped
from kubeyarn.core.endings import DELETED, STOPPED, aborted
from kubeyarn.core.nodes import Node
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import FinalStatus, NodeState
from kubeyarn.core.steps import Steps, for_each
from kubeyarn.kube import container_status, kinds, moves, nodes, outcomes, resizes, stubs
from kubeyarn.kube.agent_outcomes import read_agent_pod
from kubeyarn.kube.books import Books
from kubeyarn.kube.metadata import (
    Key,
    has_finalizer,
    id_label,
    is_deleting,
    is_warm,
    key_of,
    pod_name,
    reference,
    uid_of,
)
from kubeyarn.kube.news import News
from kubeyarn.kube.records import ApplicationRecord, ContainerRecord
from kubeyarn.kube.submissions import is_submitted
from kubeyarn.slices import finished


def _without_version(body: Json) -> Json:
    return body | {"metadata": body["metadata"] | {"resourceVersion": None}}


# A change of headroom alone is a write for each master, so it is looked for only this often.
HEADROOM_SECONDS = 5
LATE = aborted("Its pod was made under another id, by an operator that had lost its Lease.")


class Intake:
    def __init__(self, books: Books, fixed_capacity: Resource | None) -> None:
        self._books = books
        self._cluster = books.cluster
        self._cluster.membership.on_change = self._announce_node
        self._taken: defaultdict[str, Resource] = defaultdict(Resource)  # By other people's pods, on each node.
        self._unsteady: set[ContainerRecord] = set()
        self._headroom_at = 0.0
        if fixed_capacity:
            self._cluster.set_capacity(fixed_capacity)

    async def listen(self) -> None:
        mirrors, records = self._books.mirrors, self._books.records
        await mirrors.other_pods.listen(self._other_pod_changed)
        await mirrors.nodes.listen(self._node_changed)
        await mirrors.queues.listen(self._queue_changed)
        self._books.queues.settle()
        await mirrors.applications.listen(self._application_changed)
        await mirrors.containers.listen(self._container_changed)
        await mirrors.pods.listen(self._pod_changed)
        # No listener has heard of what was deleted while it was being recovered.
        await finished(for_each(records.applications.values(), self._remove_if_gone))
        await finished(for_each(records.containers.values(), self._stop_if_gone))

    def tick(self) -> Steps[None]:
        """What the passing of time changes."""
        books, cluster = self._books, self._cluster
        books.queues.tick()
        self.follow_queues()
        yield from for_each(self._unsteady, self.follow_pod)
        yield from cluster.tick()
        if time.monotonic() - self._headroom_at >= HEADROOM_SECONDS:
            self._headroom_at = time.monotonic()
            yield from for_each(books.records.applications.values(), self._follow_master)
        if cluster.scheduler.is_stale:
            books.dirty.schedule.set()

    def follow_queues(self) -> None:
        if self._books.queues.settle():
            self._books.dirty.schedule.set()
            self._headroom_at = 0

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
        moves.follow(self._books, record)
        self._cluster.update(
            record.application,
            priority=spec.priority,
            lifetime=seconds(spec.lifetime),
            time_to_live=seconds(spec.ttl_after_finished),
            counts={group.name: group.count for group in spec.groups or ()},
        )

    def _follow_unread(self, application_uid: str) -> None:
        """For the ended containers that waited for their application to be read."""
        books = self._books
        keys = books.records.unread.get(application_uid, ())
        books.cluster.scheduler.backlog.begin(for_each(keys, books.dirty.ended_containers.add))

    def follow_finish(self, record: ApplicationRecord) -> None:
        if finish := record.spec.finish:
            self._cluster.finish(record.application, FinalStatus(finish.final_status), finish.diagnostics)

    def follow_container(self, record: ContainerRecord, body: Json | None) -> None:
        if body is not None and body["spec"].get("stop"):
            self._cluster.stop(record.container, STOPPED)
        if body is None or is_deleting(body):
            self._cluster.stop(record.container, DELETED)
        resizes.follow(self._books, record)
        self._books.dirty.containers.add(record.container)

    def follow_pod(self, record: ContainerRecord) -> None:
        if record.pod_uid is None and (named := self._books.mirrors.pods.objects.get(record.pod_key)):
            record.pod_uid = uid_of(named)
            if id_label(named) not in ("", str(record.container.id)):
                self._cluster.stop(record.container, LATE)
            self._books.dirty.containers.add(record.container)
        pod = self._books.pod_of(record)
        self._unsteady.discard(record)
        if pod is None or record.container.ending:
            return
        container = record.container
        is_cut_off = self._cluster.membership.is_cut_off(container)
        if container.has_agent:
            report = read_agent_pod(pod, time.time(), started=container.started_at is not None, is_cut_off=is_cut_off)
        else:
            report = outcomes.read_pod(pod, time.time(), is_cut_off=is_cut_off)
        warnings, grace = self._books.mirrors.warnings.about(pod), self._cluster.limits.start_grace
        self._cluster.report(container, outcomes.with_warnings(report, pod, warnings, time.time(), grace))
        resizes.follow(self._books, record)
        if not outcomes.is_steady(pod):
            self._unsteady.add(record)

    def _queue_changed(self, old: Json | None, new: Json | None) -> None:
        self._books.queues.hear(old, new)
        self._books.dirty.schedule.set()

    def _application_changed(self, old: Json | None, new: Json | None) -> None:
        body = new or old or {}
        record, unread = self._books.records.applications.get(uid_of(body)), self._books.records.unread_applications
        if new is not None and stubs.is_stub(new) and not is_deleting(new):
            unread.add(uid_of(new))
        elif uid_of(body) in unread:
            unread.remove(uid_of(body))
            self._follow_unread(uid_of(body))
        if record is None:
            self._books.dirty.new_applications.add(key_of(body))
            if new is None and is_submitted(body) and self._books.defaults.agent:
                self._books.dirty.spent_secrets.add(uid_of(body))
        elif new is None or is_deleting(new):
            self._remove(record)
        elif old is None or new["metadata"]["generation"] != record.generation:
            self.follow_application(record, new)

    def _remove(self, record: ApplicationRecord) -> None:
        del self._books.records.applications[record.uid]
        self._cluster.remove(record.application)
        self._books.drop_secret(record)
        self._cluster.scheduler.backlog.begin(for_each(record.containers, self._books.dirty.containers.add))

    def _remove_if_gone(self, record: ApplicationRecord) -> None:
        if not record.application.removed and self._books.mirrors.applications.get(record.key, record.uid) is None:
            self._remove(record)

    def _stop_if_gone(self, record: ContainerRecord) -> None:
        if self._books.body_of(record) is None:
            self.follow_container(record, None)

    def _container_changed(self, old: Json | None, new: Json | None) -> None:
        body, records = new or old or {}, self._books.records
        key, uid = key_of(body), uid_of(body)
        record = records.by_uid.get(uid)
        if record is None and new is not None and not stubs.is_complete(new):
            awaited = records.unwritten.get(key)
            if awaited and container_status.is_written_as(awaited, new):
                record = awaited
                records.bind(record, uid)
                self._cluster.container_stored(record.container)
        is_unread = record is None and new is not None and stubs.is_complete(new) and not is_deleting(new)
        self._note_unread(key, body.get("status", {}).get("applicationUid"), is_unread=is_unread)
        if is_unread:
            self._books.dirty.ended_containers.add(key)
        elif record is None:
            self._books.dirty.new_containers.add(key)
            self._books.dirty.stray_pods.add((key[0], pod_name(key[1], uid)))
        # The echo of our own status write is no news.
        elif old is None or new is None or _without_version(old)["metadata"] != _without_version(new)["metadata"]:
            self.follow_container(record, new)

    def _note_unread(self, key: Key, application_uid: str | None, *, is_unread: bool) -> None:
        """An application goes only after its containers, so it has to wait for these too."""
        records = self._books.records
        if application_uid and is_unread:
            records.unread.setdefault(application_uid, set()).add(key)
        elif application_uid in records.unread:
            records.unread[application_uid].discard(key)
            if not records.unread[application_uid]:
                del records.unread[application_uid]
                if owner := records.applications.get(application_uid):
                    self._books.dirty.applications.add(owner.application)

    def _pod_changed(self, old: Json | None, new: Json | None) -> None:
        key = key_of(new or old or {})
        record = self._books.records.by_pod.get(key)
        if old and is_warm(old) and not (new and is_warm(new)):
            self._books.dirty.stir_warm()
        if record is None:
            if not (new and self._books.has_owner(new)):
                self._books.dirty.stray_pods.add(key)
            return
        self.follow_pod(record)
        if new is None or record.container.ending or not has_finalizer(new) or uid_of(new) != record.pod_uid:
            self._books.dirty.containers.add(record.container)

    def _node_changed(self, old: Json | None, new: Json | None) -> None:
        if new is None:
            self._cluster.membership.observe_deletion(key_of(old or {})[1])
        elif old is None or _without_version(old) != _without_version(new):
            self._observe_node(new)
            regarding = reference(kinds.NODE, key_of(new)[1], uid_of(new))
            for fault in set(new["faults"]) - set(old["faults"] if old else ()):
                news = News("NodeUpdated", f"To kubeyarn, {fault}.", warning=True)
                if self._books.events.has_room(kinds.NODE, news):
                    self._books.events.post(None, regarding, news)

    def _other_pod_changed(self, old: Json | None, new: Json | None) -> None:
        name = (new or old or {})["node"]
        if change := (new["takes"] if new else Resource()) - (old["takes"] if old else Resource()):
            self._taken[name] += change
            if not self._taken[name]:
                del self._taken[name]
            if name in self._cluster.capacity.left:
                self._observe_node(self._books.mirrors.nodes.objects[None, name])

    def _observe_node(self, body: Json) -> None:
        node, per_vcore = body["node"], self._books.defaults.millicores_per_vcore
        self._cluster.membership.observe(node, nodes.left(body, self._taken.get(node.name, Resource()), per_vcore))

    def _announce_node(self, node: Node) -> None:
        books = self._books
        records = [books.records.containers.get(each) for each in self._cluster.capacity.host(node.name).containers]
        note = f"Node {node.name} is {node.state}. {node.ending or node.health}".strip()
        news = News("NodeUpdated", note, warning=node.state is not NodeState.RUNNING)
        for owner in {each.owner for each in records if each}:
            if books.events.has_room((kinds.NODE, owner.uid), news):
                books.events.post(owner.namespace, reference(kinds.APPLICATION, owner.name, owner.uid), news)

    def _follow_master(self, record: ApplicationRecord) -> None:
        """A move that was refused may be possible by now, too."""
        books = self._books
        if record.application.removed:
            return
        if record.move_refusal and (body := books.mirrors.applications.get(record.key, record.uid)):
            self.follow_application(record, body)
        if record.headroom != books.headroom_of(record):
            books.dirty.applications.add(record.application)
