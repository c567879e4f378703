"""YarnQueue."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Literal, Self

from pydantic import Field, WithJsonSchema

from kubeyarn.api.model import Json, Model, Rule
from kubeyarn.api.pod_schema import PodTemplate
from kubeyarn.api.values import (
    INT32_MAX,
    LABEL_PATTERN,
    Acl,
    Amounts,
    Bound,
    Conditions,
    Duration,
    Image,
    Memory,
    Name,
    NodeLabel,
    Priority,
    Size,
    between,
)
from kubeyarn.core.queues.configuration import ANY_LABEL, ROOT, MappingRule, QueueConfiguration

MAX_MAPPINGS, MAX_WORD = 1024, 1024
_ANY_OBJECT = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
NameList = Annotated[list[Name], Field(max_length=1024)]
Percent = Annotated[float, Rule("self > 0.0 && self <= 100.0", "must be above 0 and at most 100")]
Count = Annotated[int, between(0, INT32_MAX)]
Word = Annotated[str, Field(min_length=1, max_length=MAX_WORD)]
_ONE_FORM = Rule(
    "has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))",
    "needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}",
)
ROOT_RULES = (
    *(
        Rule(
            f"self.metadata.name != '{ROOT}' || !has(self.spec.{name})",
            f"cannot be set on {ROOT}, which is the whole cluster",
            f"spec.{name}",
        )
        for name in ("parent", "yarnName", "guarantee", "maximum")
    ),
    *(
        Rule(
            f"self.metadata.name == '{ROOT}' || !has(self.spec.{name})",
            f"is for the whole cluster; set it on the YarnQueue named {ROOT}",
            f"spec.{name}",
        )
        for name in ("mappings", "mappingsOverride")
    ),
)


class Maximum(Bound):
    RULES = (_ONE_FORM,)

    percent: Percent | None = None
    """A share of the parent's maximum, or at the top of the cluster."""


class Guarantee(Bound):
    RULES = (_ONE_FORM,)

    percent: Annotated[float, Rule("self >= 0.0 && self <= 100.0", "must be from 0 to 100")] | None = None
    """A share of the parent's guarantee, or at the top of the cluster. Siblings' may add up to at most 100."""


class UserLimit(Model):
    minimum_percent: Percent | None = None
    """While several users wait, one who holds more than an equal share and more than this gets no more."""
    factor: Annotated[float, Rule("self > 0.0 && self <= 1000000.0", "must be above 0 and at most 1000000")] | None = (
        None
    )
    """A user who holds more than this times the guarantee, if any, gets no more. Unset, a lone user may borrow."""


class QueueAcls(Model):
    submit: Acl | None = None
    """Who may submit here and below: users, a space, then groups. With none set in its line, anyone may."""
    administer: Acl | None = None
    """Who may submit here and below, and see and change the applications there over RPC."""


class QueueMapping(Model):
    user: Word | None = None
    """The user that it is for. Unset, any."""
    group: Word | None = None
    """A group that the user must be in. Unset, any."""
    queue: Word
    """A leaf, by YARN's name or path. It may hold %user, %primary_group and %secondary_group."""


class Allow(Model):
    host_network: bool = False
    """The node's network and host ports, so that a Hadoop container's host is its node's name."""
    host_access: bool = False
    """Those, the other host namespaces, and hostPath, nfs and inline csi volumes."""
    privileged: bool = False
    """Privileged containers, capabilities past the baseline, unconfined profiles, sysctls and runtime classes."""
    service_accounts: NameList | None = None
    """Service accounts besides `default`."""
    priority_classes: NameList | None = None
    """Priority classes."""


class Submissions(Model):
    namespace: Name | None = None
    """Where they run. Unset, the first served namespace that the queue takes."""
    pod_template: PodTemplate | None = None
    """Their pod template, such as the volume on which clients stage files. It needs `allow` like any other."""
    images: Annotated[list[Image], Field(max_length=256)] | None = None
    """The images that a job may choose with YARN_CONTAINER_RUNTIME_DOCKER_IMAGE. A `*` stands for any text."""

    def allows(self, image: str) -> bool:
        return any(fnmatchcase(image, re.sub(r"([?[])", r"[\1]", pattern)) for pattern in self.images or ())


class WarmPods(Model):
    count: Annotated[int, between(0, 1000)]
    """How many to keep ready, as far as the queue and the cluster have room to spare."""
    resources: Size
    """Their size. A smaller container gets one too, shrunk in place."""


class QueueSpec(Model):
    """A queue's terms. Every field may change. One marked as inherited is the parent's where it is unset."""

    parent: Name | None = None
    """The YarnQueue above it. Unset, it is `root`, which need not exist."""
    yarn_name: (
        Annotated[
            str,
            Field(max_length=253),
            Rule(
                f"self.matches('^[^.[:cntrl:]]+$') && self == self.trim() && self != '{ROOT}'",
                f"is one part of a path: not {ROOT}, with no '.', and with no space at either end",
            ),
        ]
        | None
    ) = None
    """Its part of the path by which Hadoop's clients know it. Unset, the resource's name."""
    state: Literal["RUNNING", "STOPPED"] | None = None
    """A STOPPED queue and those below it take no new applications. Those that they have carry on."""
    guarantee: Guarantee | None = None
    """What it gets when it asks, by preemption if need be. Unset, nothing."""
    maximum: Maximum | None = None
    """The most that its containers may hold together. Unset, its parent's."""
    preemptible: bool | None = None
    """If false, what it has borrowed is never taken back. Inherited; else true."""
    max_container: Bound | None = None
    """The largest container. The operator's own limit holds as well. Inherited."""
    max_master_percent: (
        Annotated[float, Rule("self > 0.0 && self < 100.0", "must be above 0 and below 100, to leave room for workers")]
        | None
    ) = None
    """The share of a leaf's maximum that masters may hold. One master is always let through. Inherited; else 10."""
    ordering: Literal["FIFO", "Fair"] | None = None
    """Among applications of one priority, the oldest goes first, or who holds least. Inherited; else FIFO."""
    user_limit: UserLimit | None = None
    """What one user may hold of a leaf. Inherited, as a whole."""
    max_applications: Count | None = None
    """With this many live applications here and below, further ones are refused."""
    max_parallel_applications: Count | None = None
    """With this many let in here and below, further ones wait."""
    max_parallel_applications_per_user: Count | None = None
    """The same, for each user."""
    max_parallel_applications_of: Annotated[dict[str, Count], Field(max_length=1024)] | None = None
    """Other figures for these users."""
    default_priority: Priority | None = None
    """The priority of applications that set none. Inherited; else 0."""
    default_lifetime: Duration | None = None
    """The lifetime of applications that set none. Inherited."""
    max_lifetime: Duration | None = None
    """A longer lifetime, or none, is lowered to this. Inherited."""
    node_labels: (
        Annotated[
            list[
                Annotated[
                    str,
                    Field(max_length=63),
                    Rule(f"self == '{ANY_LABEL}' || self.matches('{LABEL_PATTERN}')", "must be a label's value, or *"),
                ]
            ],
            Field(max_length=256),
        ]
        | None
    ) = None
    """The node labels that it may use, besides nodes that have none. Inherited; else `*`, any that a node has."""
    default_node_label: NodeLabel | None = None
    """The node label of applications that name none. Inherited."""
    acls: QueueAcls | None = None
    """Who may use it. An applied application's user is `system:namespace:` and its namespace."""
    mappings: Annotated[list[QueueMapping], Field(max_length=MAX_MAPPINGS)] | None = None
    """On `root` only. An application for `default` goes to the first of these that is for its user and exists."""
    mappings_override: bool | None = None
    """On `root` only. If true, mappings also move applications that name another queue."""
    namespaces: NameList | None = None
    """The namespaces that may submit. Inherited; else every one that the operator serves."""
    image: Image | None = None
    """The image of containers for which neither they nor their application name one. Inherited."""
    allow: Allow | None = None
    """What pod templates may use besides the allow-list. Inherited, as a whole; else nothing."""
    submissions: Submissions | None = None
    """For applications submitted over Hadoop RPC, which cannot say it themselves. Inherited, as a whole."""
    local_dir_size: Memory | None = None
    """The disk for a Hadoop container's files, logs and LOCAL_DIRS. Past it, it ends as -109. Inherited; else any."""
    resource_profiles: Annotated[dict[str, Size], Field(max_length=64)] | None = None
    """Sizes by name, which Hadoop's masters may ask by. `minimum` and `maximum` are added. Inherited, as a whole."""
    warm_pods: WarmPods | None = None
    """Blank pods, as `submissions` describes them, in which Hadoop's containers start at once. For a leaf."""

    def homes(self, served: Sequence[str]) -> list[str]:
        """The namespace of its submissions over RPC, if that is served."""
        if named := (self.submissions or Submissions()).namespace:
            return [named] if named in served else []
        return [each for each in served if self.namespaces is None or each in self.namespaces][:1]

    def under(self, parent: Self) -> Self:
        """With what it inherits filled in."""
        return self.model_copy(
            update={name: getattr(parent, name) for name in _INHERITED if getattr(self, name) is None}
        )

    def to_limits(self) -> QueueConfiguration:
        maximum, guarantee = self.maximum or Maximum(), self.guarantee or Guarantee()
        user_limit, acls = self.user_limit or UserLimit(), self.acls or QueueAcls()
        unset = QueueConfiguration()
        return QueueConfiguration(
            max_master_percent=self.max_master_percent or unset.max_master_percent,
            maximum_percent=maximum.percent or unset.maximum_percent,
            maximum=maximum.to_resource(),
            max_container=(self.max_container or Bound()).to_resource(),
            parent=self.parent or ROOT,
            yarn_name=self.yarn_name,
            guarantee_percent=guarantee.percent or 0,
            guarantee=guarantee.to_resource(),
            is_stopped=self.state == "STOPPED",
            is_fair=self.ordering == "Fair",
            preemptible=self.preemptible is not False,
            min_user_percent=user_limit.minimum_percent or unset.min_user_percent,
            user_limit_factor=user_limit.factor,
            max_applications=self.max_applications,
            max_parallel=self.max_parallel_applications,
            max_parallel_per_user=self.max_parallel_applications_per_user,
            max_parallel_of=self.max_parallel_applications_of or {},
            submit_acl=acls.submit,
            administer_acl=acls.administer,
            labels=(ANY_LABEL,) if self.node_labels is None else tuple(self.node_labels),
            mappings=tuple(MappingRule(each.queue, each.user, each.group) for each in self.mappings or ()),
            mappings_override=bool(self.mappings_override),
        )


# So the reference cannot say one thing while the code does another.
_INHERITED = [name for name, field in QueueSpec.model_fields.items() if " Inherited" in (field.description or "")]


class ApplicationCounts(Model):
    running: int
    """RUNNING."""
    accepted: int
    """ACCEPTED: waiting for their turn, or for their master."""


class Waiting(Model):
    reason: str
    """Why."""
    containers: int
    """How many."""


class WarmPodsStatus(Model):
    ready: int
    """Those that wait for a container."""
    starting: int
    """Those on their way."""
    message: str | None = None
    """Why there are fewer than the spec asks for."""


class QueueStatus(Model):
    """The use of the queue and all below it. A queue that has never been in force has only conditions."""

    path: str | None = None
    """Its path in YARN."""
    state: Literal["RUNNING", "DRAINING", "STOPPED"] | None = None
    """DRAINING if it takes no new applications but still has some."""
    guarantee: Amounts | None = None
    """The guarantee in force, given the cluster's capacity."""
    maximum: Amounts | None = None
    """The maximum in force."""
    used: Amounts | None = None
    """What its containers hold."""
    used_by_masters: Amounts | None = None
    """What its masters hold."""
    pending: Amounts | None = None
    """What has been asked for and waits for room."""
    pending_containers: int | None = None
    """In how many containers."""
    waiting: list[Waiting] | None = None
    """The five commonest reasons why they wait."""
    applications: ApplicationCounts | None = None
    """Its live applications."""
    warm_pods: WarmPodsStatus | None = None
    """Its own warm pods. They are not in `used`."""
    in_force: Annotated[Json, WithJsonSchema(_ANY_OBJECT)] | None = None
    """The last spec that was good."""
    observed_generation: int
    """The generation of the spec that this status answers."""
    conditions: Conditions | None = None
    """Ready, which is false while its spec is not in force or its deletion waits. The reason and message say why."""
