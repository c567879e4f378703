"""Stores an application that is submitted by RPC, as a YarnApplication and a Secret.

The Secret is in the operator's namespace, and is named after the YarnApplication's UID. Tenants can write
YarnApplications, so the id, the user and the launch context are taken only from that Secret.
"""

import asyncio
import base64
import logging
from collections.abc import Sequence

from kubeyarn.api import GROUP
from kubeyarn.api.application import ApplicationSpec
from kubeyarn.api.model import Json
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, METADATA_ONLY, ApiError
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import Key, has_finalizer, is_deleting, key_of, uid_of
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.applications.token_renewal import TokenRenewal
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.tracked import Index
from kubeyarn.slices import sliced

log = logging.getLogger(__name__)

SUBMITTED = f"{GROUP}/submitted"
_NAMESPACE, _PREFIX, _DATA_KEY = f"{GROUP}/namespace", "submission-", "submission"
_HAS_TOKENS = f"{GROUP}/has-renewed-tokens"


def is_submitted(body: Json) -> bool:
    """Whether the YarnApplication says that it came by RPC. Only its Secret proves that."""
    return SUBMITTED in body["metadata"].get("annotations", {})


class Submissions:
    """Writes, reads and deletes the Secrets that stand behind the applications that came by RPC."""

    def __init__(self, informer: Informer, index: Index, work: WorkQueues, renewal: TokenRenewal, home: str) -> None:
        self.renewal = renewal
        self._informer, self._client = informer, informer.client
        self._index = index
        self._work = work
        self._home = home
        self._writing: set[Key] = set()

    async def store(self, namespace: str, spec: ApplicationSpec, submission: Submission) -> None:
        """Creates the YarnApplication and then its Secret. A client's retry may call this again for the same id."""
        identity = convert.application_id(submission.application_id)
        name = str(identity).replace("_", "-")
        metadata = {"namespace": namespace, "name": name, "annotations": {SUBMITTED: "true"}}
        self._writing.add(key := (namespace, name))
        try:
            # A try that was cut short may have left the resource, with or without its Secret.
            if leftover := self._informer.objects.get(key):
                if await self._read(uid_of(leftover)) and not self._was_refused(leftover, identity):
                    return
                await self._remove(leftover)
            body = await self._client.create(kinds.APPLICATION, {"metadata": metadata, "spec": spec.to_json()})
            self._informer.take(body)
            data = {_DATA_KEY: base64.b64encode(submission.SerializeToString()).decode()}
            labels = {_NAMESPACE: namespace} | ({_HAS_TOKENS: "true"} if submission.renewed else {})
            secret = {"namespace": self._home, "name": _PREFIX + uid_of(body), "labels": labels}
            await self._client.create(kinds.SECRET, {"metadata": secret, "immutable": True, "data": data})
            self.renewal.begin(uid_of(body), submission)  # The call that holds the tokens may end at any moment.
        finally:
            self._writing.remove(key)
            self._work.new_applications.add(key)

    def _was_refused(self, leftover: Json, identity: ApplicationId) -> bool:
        """Whether an earlier try's YarnApplication was refused, and so got an id other than the submitted one.

        That happens when its Secret came too late, from a request that had been given up.
        """
        tracked = self._index.applications.get(uid_of(leftover))
        return tracked is not None and tracked.application.id != identity

    async def _remove(self, leftover: Json) -> None:
        try:
            await self._informer.delete(leftover)
            # Its name is needed at once, and it never ran.
            if (body := self._informer.get(key_of(leftover), uid_of(leftover))) and has_finalizer(body):
                await self._informer.lift_finalizer(body)
        except ApiError as error:
            if not error.outdated:  # If it is outdated, an earlier try deleted it, and the watch has yet to say so.
                raise
        self._work.spent_secrets.add(uid_of(leftover))

    async def read(self, key: Key, uid: str) -> Submission | None:
        """Reads an application's submission, or gives None if it has none. Raises Later while that is being written."""
        if key in self._writing:
            raise Later
        return await self._read(uid)

    async def _read(self, uid: str) -> Submission | None:
        secret = await self._client.get(kinds.SECRET, self._home, _PREFIX + uid)
        return Submission.FromString(base64.b64decode(secret["data"][_DATA_KEY])) if secret else None

    async def discard(self, uid: str) -> None:
        """Deletes the Secret of an application that will launch nothing more, since it may hold tokens.

        It stays until those are cancelled, so that a later operator can still do that.
        """
        self.renewal.end(uid)
        await self._client.delete_named(kinds.SECRET, self._home, _PREFIX + uid)

    async def resume_renewal(self, namespaces: Sequence[str]) -> None:
        """Takes up the tokens that an earlier operator renewed. All must be known before any is cancelled."""
        selector = {"labelSelector": f"{_NAMESPACE} in ({','.join(namespaces)}),{_HAS_TOKENS}"}
        async for page in self._client.pages(kinds.SECRET, self._home, selector, METADATA_ONLY):
            for uid in [each["metadata"]["name"].removeprefix(_PREFIX) for each in page["items"]]:
                if submission := await self._read(uid):
                    self.renewal.begin(uid, submission)

    async def sweep(self, namespaces: Sequence[str]) -> None:
        """Queues for deletion each Secret whose application has ended or gone.

        An earlier operator may have left it, or a request that was given up may still have taken effect.
        """
        selector = {"labelSelector": f"{_NAMESPACE} in ({','.join(namespaces)})"}
        async for page in self._client.pages(kinds.SECRET, self._home, selector, METADATA_ONLY):
            # This must follow the page. An application is known before its Secret is made, so none is missed.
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
