"""Turns a submission over RPC into a YarnApplication, and a Secret that holds its launch context."""

import asyncio
import math
import re
from contextlib import AsyncExitStack
from weakref import WeakValueDictionary

from kubeyarn.api import application as api
from kubeyarn.api.launch import Placement
from kubeyarn.api.queue import Submissions
from kubeyarn.api.values import INT32_MAX, MAX_ACL, Size
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.lifecycle.application_ids import MAX_UNUSED
from kubeyarn.core.model.node import DEFAULT_RACK
from kubeyarn.core.model.placement import is_rack
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.auto_creation import MissingQueue, missing
from kubeyarn.core.queues.configuration import DEFAULT
from kubeyarn.core.records import acls
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import convert, launches
from kubeyarn.hadoop.errors import AccessDenied, InvalidResourceRequest, YarnError
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.hadoop.proto.records_pb2 import Ask, SubmissionContext
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.hadoop.security.tokens import OWN_KINDS, Credentials
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.renewal.renewer import Renewer
from kubeyarn.rpc.asks import MAX_NAME, Asks, check_kind
from kubeyarn.rpc.security.callers import NARROW, Callers
from kubeyarn.rpc.settings import RpcSettings

# The launch context is stored in a Secret, which holds at most 1 MiB.
MAX_LAUNCH_KIB = 900
MAX_MASTER_PLACES = 256
_UNKNOWN_QUEUE = "unknown"


class Submitter:
    """Validates and authorises submissions, and writes them to Kubernetes."""

    def __init__(
        self,
        cluster: Cluster,
        backend: Backend,
        callers: Callers,
        asks: Asks,
        settings: RpcSettings,
        renewer: Renewer | None,
    ) -> None:
        self._renewer = renewer
        self._cluster = cluster
        self._backend = backend
        self._callers = callers
        self._asks = asks
        self._settings = settings
        self._locks: WeakValueDictionary[ApplicationId, asyncio.Lock] = WeakValueDictionary()

    def namespaces_of(self, queue: str) -> list[str]:
        """Gives the namespaces in which this queue's submissions may be created.

        A submission to an unknown queue only fails, and any served namespace can show that.
        """
        spec, served = self._backend.queues.get(queue), list(self._backend.namespaces)
        return served if spec is None else spec.homes(served)

    async def submit(self, caller: Caller, context: SubmissionContext) -> None:
        """Creates the application, and returns once its first status is stored."""
        cluster, identity = self._cluster, convert.application_id(context.application_id)
        async with self._locks.setdefault(identity, asyncio.Lock()), AsyncExitStack() as stack:
            known = cluster.by_id.get(identity)
            if caller.master_of:
                raise AccessDenied(f"User {caller.user} cannot submit: {NARROW}")
            if not (known.profile.user == caller.user if known else cluster.ids.is_for(identity, caller.user)):
                raise YarnError(
                    f"{identity} was not given out to {caller.user}, is used up, or is not among their last "
                    f"{MAX_UNUSED} unused ids; get an id from getNewApplication"
                )
            if known is None:  # Submitting the same id again changes nothing (APP-4).
                self._qualify_acls(caller, context)
                _check(context)
                queue, refusal = await self._place(caller, context.queue.strip() or DEFAULT)
                self.check_acls(caller, queue)
                spec, submission = self._spec(caller, context, queue), _submission(caller, context, queue, refusal)
                namespace = await self.namespace_for(caller, queue)
                if self._renewer and not refusal:
                    cancels = context.cancel_tokens_when_complete
                    await stack.enter_async_context(self._renewer.admitting(submission, cancels=cancels))
                await self._backend.submit(namespace, spec, submission)
            await self._backend.until(
                lambda: identity in cluster.by_id and bool(cluster.by_id[identity].in_store.state)
            )

    def _qualify_acls(self, caller: Caller, context: SubmissionContext) -> None:
        """Gives the users in a Kerberos user's ACLs the names that they have here."""
        if (principals := self._callers.principals) and caller.claims.principal:
            for each in context.am_container_spec.application_acls:
                each.acl = acls.qualified(each.acl[: MAX_ACL + 1], principals.prefix)

    async def _place(self, caller: Caller, asked: str) -> tuple[str, str]:
        """Does what `resolve` does, but follows the mappings, and has a queue made on demand if need be."""
        tree = self._cluster.tree
        target = queue_placement.mapped(tree, asked, caller.user, caller.claims.groups) or missing(tree, asked)
        if target is None:
            name, refusal = self.resolve(asked)
            if refusal:
                return name, refusal
            target = tree[name]
        if isinstance(target, MissingQueue):  # Only someone who could submit there may cause a queue to be made.
            self.check_acls(caller, target.parent.name)
            await self.namespace_for(caller, target.parent.name)
        name, refusal = await self._backend.ensure_queue(target)
        return name or _UNKNOWN_QUEUE, refusal

    def resolve(self, name: str) -> tuple[str, str]:
        """Gives the YarnQueue that a YARN name or path means and "", or else a placeholder name and the reason."""
        found = self._cluster.tree.named(name)
        if len(found) == 1:
            return found[0].name, ""
        if found:
            why = f"{name[:253]!r} could be {found[0].path} or {found[1].path}; give the queue's whole path"
        else:
            why = f"there is no queue {name[:253]!r}; kubectl get yq shows the paths of those that there are"
        return _UNKNOWN_QUEUE, why

    def check_acls(self, caller: Caller, name: str) -> None:
        if (queue := self._cluster.tree.get(name)) and not self._callers.acls_let_submit(caller, queue):
            raise YarnError(f"User {caller.user} does not have permission to submit to {queue}; see its spec.acls")

    async def namespace_for(self, caller: Caller, queue: str) -> str:
        """Gives the first of the queue's namespaces in which RBAC lets the caller submit, or raises if none does."""
        if not (choices := self.namespaces_of(queue)):
            raise YarnError(f'queue "{queue}" names no namespace that is served; set its spec.submissions.namespace')
        for namespace in choices:
            if await self._callers.may_submit(caller, namespace):
                return namespace
        why = f'that needs the right to create yarnapplications in namespace "{choices[0]}"'
        why = NARROW if caller.master_of else why
        raise AccessDenied(f'User {caller.user} cannot submit to queue "{queue[:253]}": {why}')

    def _spec(self, caller: Caller, context: SubmissionContext, queue: str) -> api.ApplicationSpec:
        lifetime = min((each.timeout for each in context.application_timeouts if each.timeout > 0), default=None)
        validity = math.ceil(context.attempt_failures_validity_interval / 1000)
        managed, template = not context.unmanaged_am, self._asks.submission_template(queue)
        keep = context.keep_containers_across_application_attempts
        max_attempts = min(context.max_app_attempts, api.MAX_ATTEMPTS)
        master = None
        if managed:
            ask = _master_ask(context)
            size = self._asks.size(ask.capability, self._asks.maximum(queue, template), queue)
            placement = _master_placement(context, ask, self._label(ask, queue))
            master = api.MasterSpec(resources=Size.of(size), placement=placement)
        return api.ApplicationSpec(
            queue=queue,
            node_label=self._label(context, queue),
            image=self._image(context, queue),
            user_name=caller.claims.user_name or None,
            pod_template=template,
            master=master,
            unmanaged=not managed,
            protocol=api.HADOOP,
            max_attempts=max_attempts if managed and max_attempts > 0 else None,
            attempt_failures_validity_interval=min(validity, INT32_MAX) if managed and validity > 0 else None,
            keep_containers_across_attempts=keep or None,
            priority=max(context.priority.priority, 0) if context.HasField("priority") else None,
            lifetime=lifetime and min(lifetime, INT32_MAX),
            ttl_after_finished=self._settings.time_to_live,
            application_name=context.application_name[: api.MAX_NAME],
            acls=api.AclsSpec.model_validate(convert.acls(context.am_container_spec.application_acls)),
            application_type=context.application_type[:256] or "YARN",
            tags=list(dict.fromkeys(tag.lower() for tag in context.application_tags)) or None,
        )

    def _image(self, context: SubmissionContext, queue: str) -> str | None:
        """Gives the image that the launch context names, if the queue allows it. None means the queue's own."""
        image, spec = launches.image_of(context.am_container_spec), self._backend.queues.get(queue)
        if image is None or spec is None or image == spec.image:
            return None
        if not re.fullmatch("[!-~]{1,512}", image) or not (spec.submissions or Submissions()).allows(image):
            raise YarnError(
                f'queue "{queue}" does not allow the image {image[:512]!r}; see its spec.submissions.images'
            )
        return image

    def _label(self, message: Ask | SubmissionContext, queue: str) -> str | None:
        is_named = message.HasField("node_label_expression")
        return self._asks.label(message.node_label_expression, queue) if is_named else None


def _check(context: SubmissionContext) -> None:
    """Refuses a submission that is too large or malformed, or that uses Hadoop's reservation system."""
    if context.HasField("reservation_id"):
        raise YarnError("reservations are not supported; submit without one")
    if len(context.application_tags) > api.MAX_TAGS:
        raise YarnError(f"an application may have at most {api.MAX_TAGS} tags")
    for tag in context.application_tags:
        if len(tag) > api.MAX_TAG or not (tag.isascii() and tag.isprintable()):
            raise YarnError(f"tag {tag[: api.MAX_TAG]!r} must be at most {api.MAX_TAG} printable ASCII characters")
    if any(len(each.acl) > MAX_ACL for each in context.am_container_spec.application_acls):
        raise YarnError(f"an ACL may have at most {MAX_ACL} characters; name groups instead of users")
    if context.am_container_spec.ByteSize() > MAX_LAUNCH_KIB * 1024:
        raise YarnError(f"the launch context is larger than {MAX_LAUNCH_KIB} KiB; put its files in an archive")
    launches.check(context.am_container_spec)


def _master_ask(context: SubmissionContext) -> Ask:
    """Gives the ask for any host (*), which carries the master's size."""
    asks = list(context.am_container_resource_request)
    if not asks and context.HasField("resource"):
        return Ask(capability=context.resource)
    totals = [each for each in asks if each.resource_name == convert.ANY_HOST]
    if len(totals) != 1:
        raise InvalidResourceRequest("Invalid resource request: the master needs a size, in exactly one ask for *")
    for ask in asks:
        check_kind(ask)
    return totals[0]


def _master_placement(context: SubmissionContext, total: Ask, label: str | None) -> Placement | None:
    """Converts the master's asks for hosts and racks. `total` is its ask for any host."""
    asks = [each for each in context.am_container_resource_request if each.resource_name != convert.ANY_HOST]
    if len(asks) > MAX_MASTER_PLACES or not all(0 < len(each.resource_name) <= MAX_NAME for each in asks):
        raise InvalidResourceRequest(f"a master may name {MAX_MASTER_PLACES} hosts and racks of {MAX_NAME} characters")
    hosts = [each.resource_name for each in asks if not is_rack(each.resource_name)]
    racks = [each.resource_name for each in asks if is_rack(each.resource_name) and each.relax_locality]
    racks = [rack for rack in racks if rack != DEFAULT_RACK or not total.relax_locality]
    if not hosts and not racks:
        if not total.relax_locality:
            raise InvalidResourceRequest("the master's ask is strict, but names no host or rack; name one")
        return None if label is None else Placement(node_label=label)
    return Placement(hosts=hosts or None, racks=racks or None, relax_locality=total.relax_locality, node_label=label)


def _submission(caller: Caller, context: SubmissionContext, queue: str, refusal: str) -> Submission:
    """Builds the contents of the application's Secret."""
    submission = Submission(application_id=context.application_id, user=caller.user, launch=context.am_container_spec)
    # Spark copies in the submitter's own token, with which the job could act as them anywhere.
    submission.launch.tokens = bytes(Credentials.parse(submission.launch.tokens).without(*OWN_KINDS))
    submission.queue, submission.refusal = queue, refusal
    return submission
