"""Stores what comes in by RPC: a YarnApplication, and a Secret of the operator's that is named by its UID.

Tenants can write YarnApplications, so the id, the user and the launch context come only from that Secret.
"""

import asyncio
import base64
import logging
from collections.abc import Sequence
from http import HTTPStatus

from kubeyarn.api import GROUP
from kubeyarn.api.application import ApplicationSpec
from kubeyarn.api.model import Json
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, METADATA_ONLY, ApiError
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import Key, is_deleting, uid_of
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.tracked import Index
from kubeyarn.slices import sliced

log = logging.getLogger(__name__)

SUBMITTED = f"{GROUP}/submitted"
_NAMESPACE, _PREFIX, _ENTRY = f"{GROUP}/namespace", "submission-", "submission"


def is_submitted(body: Json) -> bool:
    return SUBMITTED in body["metadata"].get("annotations", {})


class Submissions:
    """Writes, reads and deletes the Secrets that stand behind the applications that came by RPC."""

    def __init__(self, informer: Informer, index: Index, work: WorkQueues, home: str) -> None:
        self._informer, self._client = informer, informer.client
        self._index = index
        self._work = work
        self._home = home
        self._writing: set[Key] = set()

    async def store(self, namespace: str, spec: ApplicationSpec, submission: Submission) -> None:
        identity = convert.application_id(submission.application_id)
        name = str(identity).replace("_", "-")
        metadata = {"namespace": namespace, "name": name, "annotations": {SUBMITTED: "true"}}
        self._writing.add(key := (namespace, name))
        try:
            # A try that was cut short may have left the resource, with or without its Secret.
            if left := self._informer.objects.get(key):
                if await self._read(uid_of(left)) and not self._was_refused(left, identity):
                    return
                await self._remove(left)
            body = await self._client.create(kinds.APPLICATION, {"metadata": metadata, "spec": spec.to_json()})
            self._informer.take(body)
            data = {_ENTRY: base64.b64encode(submission.SerializeToString()).decode()}
            secret = {"namespace": self._home, "name": _PREFIX + uid_of(body), "labels": {_NAMESPACE: namespace}}
            await self._client.create(kinds.SECRET, {"metadata": secret, "immutable": True, "data": data})
        finally:
            self._writing.remove(key)
            self._work.new_applications.add(key)

    def _was_refused(self, left: Json, identity: ApplicationId) -> bool:
        """Its Secret came too late, from a request that had been given up, so it got an id of its own."""
        tracked = self._index.applications.get(uid_of(left))
        return tracked is not None and tracked.application.id != identity

    async def _remove(self, left: Json) -> None:
        try:
            await self._informer.delete(left)
        except ApiError as error:
            if not error.outdated:  # Else an earlier try has done it, and the watch has yet to say so.
                raise
        self._work.spent_secrets.add(uid_of(left))

    async def read(self, key: Key, uid: str) -> Submission | None:
        if key in self._writing:
            raise Later
        return await self._read(uid)

    async def _read(self, uid: str) -> Submission | None:
        secret = await self._client.get(kinds.SECRET, self._home, _PREFIX + uid)
        return Submission.FromString(base64.b64decode(secret["data"][_ENTRY])) if secret else None

    async def discard(self, uid: str) -> None:
        """Its application will launch nothing more, and the launch context may hold tokens."""
        try:
            await self._client.delete_named(kinds.SECRET, self._home, _PREFIX + uid)
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise

    async def sweep(self, namespaces: Sequence[str]) -> None:
        """Finds the Secrets that an earlier operator left, or a request that was given up and still took effect."""
        selector = {"labelSelector": f"{_NAMESPACE} in ({','.join(namespaces)})"}
        async for page in self._client.pages(kinds.SECRET, self._home, selector, METADATA_ONLY):
            # After the page has come, since an application is known before its Secret is made.
            known = {
                uid_of(body) async for body in sliced(list(self._informer.objects.values())) if not is_deleting(body)
            }
            for secret in page["items"]:
                uid = secret["metadata"]["name"].removeprefix(_PREFIX)
                tracked = self._index.applications.get(uid)
                if uid not in known or (tracked and tracked.application.end_stored):
                    self._work.spent_secrets.add(uid)
                elif tracked:
                    tracked.has_secret = True

    async def keep_sweeping(self, namespaces: Sequence[str], period: float) -> None:
        while True:
            await asyncio.sleep(period)
            try:
                await self.sweep(namespaces)
            except FAILURES as error:
                log.warning("Could not list the submissions' Secrets: %r", error)
