"""The spec of a YarnQueue."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Literal, Self

from pydantic import Field

from kubeyarn.api.model import Model, Rule
from kubeyarn.api.pod_schema import PodTemplate
from kubeyarn.api.values import (
    INT32_MAX,
    LABEL_PATTERN,
    Acl,
    Bound,
    Duration,
    Image,
    Memory,
    Name,
    NodeLabel,
    Priority,
    Size,
    between,
)
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.queues.configuration import (
    ANY_LABEL,
    ROOT,
    AutoCreation,
    MappingRule,
    PartitionCapacity,
    QueueConfiguration,
)

MAX_MAPPINGS, MAX_WORD = 1024, 1024
MAX_AUTO_QUEUES = 10_000
# A queue that was just made must last until the application for which it was made has entered it.
MIN_IDLE_SECONDS = 10
NameList = Annotated[list[Name], Field(max_length=1024)]
Percent = Annotated[float, Rule("self > 0.0 && self <= 100.0", "must be above 0 and at most 100")]
Count = Annotated[int, between(0, INT32_MAX)]
Word = Annotated[str, Field(min_length=1, max_length=MAX_WORD)]
Factor = Annotated[float, Rule("self > 0.0 && self <= 1000000.0", "must be above 0 and at most 1000000")]
MasterPercent = Annotated[
    float, Rule("self > 0.0 && self < 100.0", "must be above 0 and below 100, to leave capacity for workers")
]
LabelOrAny = Annotated[
    str,
    Field(max_length=63),
    Rule(f"self == '{ANY_LABEL}' || self.matches('{LABEL_PATTERN}')", "must be a label's value, or *"),
]
PathPart = Annotated[
    str,
    Field(max_length=253),
    Rule(
        f"self.matches('^[^.[:cntrl:]]+$') && self == self.trim() && self != '{ROOT}'",
        f"is one part of a path: not {ROOT}, with no '.', and with no space at either end",
    ),
]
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
        for name in ("parent", "yarnName", "guarantee", "maximum", "labelCapacities", "autoCreated")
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
    """A queue's maximum, as either a percentage or fixed amounts."""

    RULES = (_ONE_FORM,)

    percent: Percent | None = None
    """A percentage of the parent's maximum. For a top-level queue, it is a percentage of the cluster."""


class Guarantee(Bound):
    """A queue's guarantee, as either a percentage or fixed amounts."""

    RULES = (_ONE_FORM,)

    percent: Annotated[float, Rule("self >= 0.0 && self <= 100.0", "must be from 0 to 100")] | None = None
    """A percentage of the parent's guarantee. For a top-level queue, it is a percentage of the cluster.

    The percentages of siblings may add up to at most 100.
    """


class LabelCapacity(Model):
    """A queue's part of the nodes that have one node label. Percentages are of the parent's part."""

    RULES = (
        Rule("self.label != '' || !has(self.guarantee)", "needs a label; for the other nodes, set spec.guarantee"),
    )

    label: NodeLabel
    """The node label. An empty one stands for all the nodes whose label no queue lists here, or that have none."""
    guarantee: Guarantee | None = None
    """What the queue gets there when it asks. If unset, it has no guarantee there."""
    maximum: Maximum | None = None
    """The most that it may hold there. The queue's own `maximum` still bounds what it holds on all nodes together."""

    def to_configuration(self) -> PartitionCapacity:
        guarantee, maximum = self.guarantee or Guarantee(), self.maximum or Maximum()
        return PartitionCapacity(
            guarantee.percent or 0, guarantee.to_resource(), maximum.percent or 100, maximum.to_resource()
        )


class UserLimit(Model):
    """The limits on what one user may hold of a queue."""

    minimum_percent: Percent | None = None
    """While several users wait, a user gets no more if above both an equal share and this percentage."""
    factor: Factor | None = None
    """A user who holds more than this multiple of the queue's guarantee, if it has one, gets no more.

    If unset, a lone user may borrow.
    """


class QueueAcls(Model):
    """A queue's access control lists."""

    submit: Acl | None = None
    """Who may submit to this queue and those below it: users, a space, then groups.

    If neither the queue nor any of its ancestors sets this, anyone may.
    """
    administer: Acl | None = None
    """Who may submit to this queue and those below it, and see and change their applications over RPC."""


class QueueMapping(Model):
    """A rule that chooses the queue for a user's applications."""

    user: Word | None = None
    """The user that the mapping applies to. If unset, it applies to any user."""
    group: Word | None = None
    """A group that the user must be in. If unset, the user's groups do not matter."""
    queue: Word
    """A leaf queue, by its name or path in YARN. It may contain %user, %primary_group and %secondary_group."""
    create: bool | None = None
    """If false, the mapping is passed over unless its queue exists, even if the parent has `autoCreate`."""


class Allow(Model):
    """The features that pod templates may use only if their queue allows them."""

    host_network: bool = False
    """Allows the node's network and host ports. A Hadoop container's host is then its node's name."""
    host_access: bool = False
    """Allows what `hostNetwork` does, the other host namespaces, and hostPath, nfs and inline csi volumes."""
    privileged: bool = False
    """Allows privileged containers, unconfined profiles, sysctls, runtime classes and non-baseline capabilities."""
    service_accounts: NameList | None = None
    """The service accounts that pods may use besides `default`."""
    priority_classes: NameList | None = None
    """The priority classes that pods may use."""


class Submissions(Model):
    """The Kubernetes settings of applications that are submitted over Hadoop RPC."""

    namespace: Name | None = None
    """The namespace in which they run. If unset, it is the first served namespace that the queue accepts."""
    pod_template: PodTemplate | None = None
    """Their pod template, for instance with the volume on which clients stage files.

    Like any other template, it may use only what `allow` allows.
    """
    images: Annotated[list[Image], Field(max_length=256)] | None = None
    """The images that a job may choose with YARN_CONTAINER_RUNTIME_DOCKER_IMAGE. A `*` stands for any text."""

    def allows(self, image: str) -> bool:
        """Whether a job may choose this image. Only `*` is special in a pattern."""
        return any(fnmatchcase(image, re.sub(r"([?[])", r"[\1]", pattern)) for pattern in self.images or ())


class WarmPods(Model):
    """A pool of pods that are started ahead of time."""

    count: Annotated[int, between(0, 1000)]
    """How many pods to keep ready, as far as the queue and the cluster have capacity to spare."""
    resources: Size
    """The size of each pod. A smaller container can use one too, and the pod is then shrunk in place."""


class _Position(Model):
    """Where a queue is in the tree, and whether it is open."""

    parent: Name | None = None
    """The name of the parent YarnQueue. If unset, it is `root`, which need not exist as a resource."""
    yarn_name: PathPart | None = None
    """The last part of the path by which Hadoop's clients know the queue. If unset, it is the resource's name."""
    state: Literal["RUNNING", "STOPPED"] | None = None
    """A STOPPED queue and those below it take no new applications. The applications that they have carry on."""


class QueueTemplate(Model):
    """The part of a queue's spec that says how it shares the cluster."""

    guarantee: Guarantee | None = None
    """The capacity that the queue gets when it asks, by preemption if need be. If unset, it has no guarantee."""
    maximum: Maximum | None = None
    """The most that its containers may hold together. If unset, it is the parent's maximum."""
    label_capacities: (
        Annotated[
            list[LabelCapacity],
            Field(
                max_length=64,
                json_schema_extra={"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["label"]},
            ),
        ]
        | None
    ) = None
    """Its guarantee and maximum on the nodes of each node label.

    The nodes of a label that any queue lists here no longer count towards any queue's `guarantee`.
    """
    preemptible: bool | None = None
    """If false, what the queue has borrowed is never taken back. Inherited, and true by default."""
    intra_queue_preemption: bool | None = None
    """If true, a leaf's applications also preempt each other, by priority and by `userLimit.minimumPercent`.

    Inherited, and false by default.
    """
    max_container: Bound | None = None
    """The largest container that the queue grants. The operator's own limit applies as well. Inherited."""
    max_master_percent: MasterPercent | None = None
    """The percentage of a leaf's maximum that masters may hold.

    One master is always allowed. Inherited, and 10 by default.
    """
    ordering: Literal["FIFO", "Fair"] | None = None
    """The order among applications of the same priority.

    FIFO serves the oldest first, and Fair the one that holds least. Inherited, and FIFO by default.
    """
    user_limit: UserLimit | None = None
    """The limits on what one user may hold of a leaf. Inherited as a whole."""
    max_applications: Count | None = None
    """Once this queue and those below it have this many live applications, further ones are refused."""
    max_parallel_applications: Count | None = None
    """Once this many applications are active in this queue and those below it, further ones wait."""
    max_parallel_applications_per_user: Count | None = None
    """Once one user has this many active applications in this queue and those below it, further ones wait."""
    max_parallel_applications_of: Annotated[dict[str, Count], Field(max_length=1024)] | None = None
    """Limits for single users, by name, which take the place of `maxParallelApplicationsPerUser`."""
    default_priority: Priority | None = None
    """The priority of applications that set none. Inherited, and 0 by default."""
    default_lifetime: Duration | None = None
    """The lifetime of applications that set none. Inherited."""
    max_lifetime: Duration | None = None
    """The longest lifetime. An application with a longer one, or with none, gets this one. Inherited."""
    node_labels: Annotated[list[LabelOrAny], Field(max_length=256)] | None = None
    """The node labels that the queue may use, besides the nodes that have no label.

    `*` stands for any label that a node has. Inherited, and `*` by default.
    """
    default_node_label: NodeLabel | None = None
    """The node label of applications that name none. Inherited."""


class AutoCreate(Model):
    """How a parent makes children on demand."""

    template: QueueTemplate | None = None
    """The settings of each new leaf. An edit also applies to those that exist.

    If the guarantees of all children come to more than their parent's, they shrink in proportion.
    """
    depth: Annotated[int, between(1, 2)] = 1
    """With 2, a missing parent is made too, as for `%primary_group.%user`. It gets the template's guarantee."""
    max_queues: Annotated[int, between(1, MAX_AUTO_QUEUES)] = 1000
    """The most queues that it has made at a time. An application that needs another fails."""
    idle_seconds: Annotated[int, between(MIN_IDLE_SECONDS, INT32_MAX)] = 300
    """A queue that was made is deleted once it has had no application for this long."""

    def to_configuration(self) -> AutoCreation:
        capacities = (self.template or QueueTemplate()).label_capacities or ()
        return AutoCreation(self.depth, self.max_queues, tuple(each.label for each in capacities))


class QueueSpec(QueueTemplate, _Position):
    """A queue's configuration. Every field may change.

    A field that is marked as inherited takes the parent's value if it is unset.
    """

    auto_create: AutoCreate | None = None
    """Makes it a parent that gets a new child when a mapping or a Hadoop client names one that does not exist."""
    auto_created: Literal["Leaf", "Parent"] | None = None
    """The operator sets this on a queue that it has made on demand. Remove it to keep the queue for good."""
    acls: QueueAcls | None = None
    """Who may use the queue. The user of an applied application is `system:namespace:` followed by its namespace."""
    mappings: Annotated[list[QueueMapping], Field(max_length=MAX_MAPPINGS)] | None = None
    """Rules that choose the queue of applications that ask for `default`. Only `root` may set them.

    The first mapping that applies to the user and whose queue exists, or may be made, is used.
    """
    mappings_override: bool | None = None
    """If true, mappings also apply to applications that name another queue. Only `root` may set it."""
    namespaces: NameList | None = None
    """The namespaces that may submit. Inherited, and by default every namespace that the operator serves."""
    image: Image | None = None
    """The image to use if neither a container nor its application names one. Inherited."""
    allow: Allow | None = None
    """What pod templates may use besides the allow-list. Inherited as a whole, and nothing by default."""
    submissions: Submissions | None = None
    """Kubernetes settings for applications that come over Hadoop RPC, which cannot carry any. Inherited as a whole."""
    local_dir_size: Memory | None = None
    """The disk space for a Hadoop container's files, logs and LOCAL_DIRS.

    A container that uses more ends with exit status -109. Inherited, and unlimited by default.
    """
    resource_profiles: Annotated[dict[str, Size], Field(max_length=64)] | None = None
    """Named sizes that Hadoop's masters may ask for. `minimum` and `maximum` are added. Inherited as a whole."""
    node_managers: NodeManagerUse | None = None
    """Whether applications that come over Hadoop RPC run on [stock NodeManagers](node-managers.md), where no image,
    pod template or namespace applies.

    With Fallback they do if no pod would fit, and with Preferred they get pods only if no NodeManager has space.
    Inherited, and Never by default.
    """
    warm_pods: WarmPods | None = None
    """Pods that are started ahead of time, so that Hadoop's containers start in them at once.

    They are built as `submissions` describes. This is for leaf queues.
    """

    def homes(self, served: Sequence[str]) -> list[str]:
        """Gives the namespace for its submissions over RPC, as a list that is empty if no served one will do."""
        if named := (self.submissions or Submissions()).namespace:
            return [named] if named in served else []
        return [each for each in served if self.namespaces is None or each in self.namespaces][:1]

    def under(self, parent: Self) -> Self:
        """Gives this spec with the fields that it inherits from `parent` filled in."""
        given = {name: getattr(parent, name) for name in _INHERITED}
        if self.auto_created and (rules := parent.auto_create):
            template = {name: value for name, value in rules.template or () if value is not None}
            if self.auto_created == "Leaf":
                given |= template
            else:
                given |= {"guarantee": template.get("guarantee"), "auto_create": rules.model_copy(update={"depth": 1})}
        return self.model_copy(update={name: value for name, value in given.items() if getattr(self, name) is None})

    def to_configuration(self) -> QueueConfiguration:
        """Converts it to the core's configuration of a queue."""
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
            mappings=tuple(
                MappingRule(each.queue, each.user, each.group, each.create is not False) for each in self.mappings or ()
            ),
            mappings_override=bool(self.mappings_override),
            label_capacities={each.label: each.to_configuration() for each in self.label_capacities or ()},
            intra_queue_preemption=bool(self.intra_queue_preemption),
            auto_creation=self.auto_create.to_configuration() if self.auto_create else None,
            is_auto_created=self.auto_created is not None,
            node_managers=self.node_managers or NodeManagerUse.NEVER,
        )


# A field is inherited if its description has the word "Inherited", so that the reference and the code cannot differ.
_INHERITED = [name for name, field in QueueSpec.model_fields.items() if "Inherited" in (field.description or "")]
