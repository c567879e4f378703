"""The spec and the status of a YarnApplication."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from kubeyarn.api.group_size import GroupSize, memory_rules
from kubeyarn.api.launch import NO_PROGRAM, Launch
from kubeyarn.api.model import Model, Rule, Spec, has, unchanged
from kubeyarn.api.pod_schema import PodTemplate
from kubeyarn.api.values import Acl, Amounts, Conditions, Duration, Image, Name, NodeLabel, Priority, Time, between
from kubeyarn.core.records.acls import USER_NAME
from kubeyarn.core.records.states import ApplicationState, AttemptState, FinalStatus

MAX_GROUPS = 32
# This bounds the length of `succeededIndexes`, which at its worst takes 3 bytes for each member.
MAX_MEMBERS = 100_000
MAX_GANG = 5000  # Nothing else is granted while a gang is being granted.
MAX_ATTEMPTS = 1000
MAX_TAGS = 10
# These are lengths of text.
MAX_TAG = 100
MAX_NAME = 4096
MAX_HOST = 253
MAX_URL = 2048
MAX_DIAGNOSTICS = 65_536
KUBERNETES, HADOOP = "Kubernetes", "Hadoop"
_ONLY_RETRIED = "needs a master: only a master is retried"
_POD_SPEC = "podTemplate.spec"
_ANEW = "delete the application and apply it again"


class GroupSpec(Launch):
    """A group of identical containers, for which the operator acts as the master."""

    MUTABLE = frozenset({"name", "count"})  # The name is the list's key, so a rule of the application fixes it.
    ANEW = _ANEW
    RULES = (
        Rule("has(self.command)", NO_PROGRAM, "command"),
        Rule(f"!has(self.gang) || !self.gang || self.count <= {MAX_GANG}", f"of a gang is at most {MAX_GANG}", "count"),
    )

    resources: GroupSize
    """The container's size. The queue is charged this, plus the pod template's sidecars."""
    name: Annotated[
        str,
        Field(max_length=63),
        Rule("self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')", "must be lower-case letters, digits and '-'"),
    ]
    """The group's name, unique in the application."""
    count: Annotated[int, between(1, MAX_MEMBERS)] = 1
    """The number of members, which are numbered from 0. It may change, and lowering it releases the highest ones."""
    retries: Annotated[int, between(0, 1000)] = 0
    """How often one member may fail and be run again. A loss that is not its own fault does not count."""
    gang: bool | None = None
    """If true, the members are granted all together, and they use no capacity until that is possible."""


class MasterSpec(Launch):
    """The container that runs an application's master."""

    ANEW = _ANEW

    service_account_name: Name | None = None
    """The master's service account, which the queue must allow.

    If unset, it is the pod template's service account, or else the chart's.
    """


class Finish(Model):
    """The result with which a master ends its application."""

    final_status: Literal["SUCCEEDED", "FAILED", "KILLED", "ENDED"]
    """The application's final status."""
    diagnostics: Annotated[str, Field(max_length=MAX_DIAGNOSTICS)] = ""
    """An explanation of the result, for people."""


class MasterReport(Model):
    """What a master reports about itself."""

    progress: float | None = None
    """The application's progress, from 0 to 1. Other values are clamped."""
    host: Annotated[str, Field(max_length=MAX_HOST)] | None = None
    """The host on which the master listens. If unset, it is its pod's address."""
    port: Annotated[int, between(1, 65_535)] | None = None
    """The port on which the master listens."""
    tracking_url: Annotated[str, Field(max_length=MAX_URL)] | None = None
    """The address of the master's own web page."""


class AclsSpec(Model):
    """An application's access control lists."""

    view: Acl | None = None
    """Who else may read its reports: users, a space, then groups, each separated by commas. `*` is everybody."""
    modify: Acl | None = None
    """Who else may kill it and signal its containers, in the same form as `view`."""


def _only_with_master(field: str) -> Rule:
    return Rule(f"has(self.master) || !has(self.{field})", _ONLY_RETRIED, field)


def _never_with_groups(field: str) -> Rule:
    return Rule(f"!has(self.groups) || !has(self.{field})", "is for a master to set; groups have none", field)


class ApplicationSpec(Spec):
    """What to run. It needs exactly one of `groups`, `master` and `unmanaged`."""

    MUTABLE = frozenset({"queue", "groups", "priority", "lifetime", "ttl_after_finished", "report", "kill", "finish"})
    # To Kubernetes 1.33, an object that has a null differs from itself. Tools write nulls in a template's metadata.
    PARTS: ClassVar = {"podTemplate": ("podTemplate.metadata.labels", "podTemplate.metadata.annotations", _POD_SPEC)}
    ANEW = _ANEW
    RULES = (
        Rule(
            f"!({has('self', _POD_SPEC)}) || self.{_POD_SPEC} == self.{_POD_SPEC}",
            "has a null, with which Kubernetes 1.33 would refuse every update; remove the fields that are null",
            _POD_SPEC,
        ),
        Rule(
            "[has(self.groups), has(self.master), self.unmanaged].filter(mode, mode).size() == 1",
            "needs exactly one of groups, master and unmanaged: true; keep one of them",
        ),
        Rule(
            "has(self.groups) == has(oldSelf.groups) && (!has(self.groups) || size(self.groups) == size(oldSelf.groups)"
            " && self.groups.all(new, oldSelf.groups.exists(old, old.name == new.name)))",
            f"groups cannot be added, removed or renamed; change a count, or {_ANEW}",
            "groups",
        ),
        Rule("self.kill || !oldSelf.kill", f"cannot be taken back; {_ANEW}", "kill"),
        Rule(f"!has(oldSelf.finish) || ({unchanged('finish')})", f"is final once set; {_ANEW}", "finish"),
        *map(_never_with_groups, ("finish", "report")),
        Rule(
            "self.protocol != 'Hadoop' || !has(self.groups) && !has(self.finish) && !has(self.report)",
            "Hadoop needs a master, which reports and finishes over RPC; remove groups, report and finish",
            "protocol",
        ),
        Rule(
            "self.protocol == 'Hadoop' || !has(self.master) || has(self.master.command)", NO_PROGRAM, "master.command"
        ),
        *map(_only_with_master, ("maxAttempts", "attemptFailuresValidityInterval")),
        # This field also lets an unmanaged Hadoop master register again (AM-1).
        Rule(
            "has(self.master) || self.protocol == 'Hadoop' || !has(self.keepContainersAcrossAttempts)",
            _ONLY_RETRIED,
            "keepContainersAcrossAttempts",
        ),
    )

    queue: Name = "default"
    """The YarnQueue to run in, which must be a leaf. Changing it moves the application with its containers."""
    node_label: NodeLabel | None = None
    """The node label of containers that name none. If unset, the queue's default applies."""
    image: Image | None = None
    """The image of containers that name none. If unset, the queue's image is used."""
    pod_template: PodTemplate | None = None
    """Additions to every pod, such as volumes, tolerations and sidecars.

    A template may use only what is on the allow-list, and what its queue lists under `spec.allow`.
    """
    groups: (
        Annotated[
            list[GroupSpec],
            Field(
                max_length=MAX_GROUPS,
                json_schema_extra={"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
            ),
            *memory_rules(MAX_GROUPS),
            Rule("size(self) > 0", "needs at least one group"),
            Rule(
                f"self.map(group, group.count).sum() <= {MAX_MEMBERS}",
                f"may have at most {MAX_MEMBERS} members in all; split the work over applications",
            ),
        ]
        | None
    ) = None
    """Groups of identical containers, for which the operator acts as the master.

    The application succeeds when every member has exited with 0.
    """
    master: MasterSpec | None = None
    """A master to run as container 1 of each attempt.

    If it exits with 0 the application ends, and any other exit status fails the attempt.
    """
    unmanaged: bool = False
    """If true, the master runs outside the cluster, or is a person with kubectl.

    The application then ends through `finish` or `kill`.
    """
    protocol: Annotated[
        str,
        Field(max_length=32),
        Rule(f"self in {[KUBERNETES, HADOOP]}", "must be Kubernetes or Hadoop"),
    ] = KUBERNETES
    """How the master asks for containers.

    With `Kubernetes` it creates and watches YarnContainers, and with `Hadoop` it calls the ApplicationMaster protocol.
    """
    max_attempts: Annotated[int, between(1, MAX_ATTEMPTS)] | None = None
    """How many attempts may fail. If unset, the operator's default applies. The operator's limit caps it."""
    attempt_failures_validity_interval: Duration | None = None
    """Only the attempts that failed within this time count towards `maxAttempts`. If unset, all of them count."""
    keep_containers_across_attempts: bool | None = None
    """If true, running containers outlive a failed attempt. If unset, they end with it."""
    priority: Priority | None = None
    """Within a queue, the larger number is served first. If unset, the queue's default applies. It may change."""
    lifetime: Duration | None = None
    """The application is killed this long after its creation, including the time that it waits in the queue.

    If unset, the queue's default applies. It may change.
    """
    ttl_after_finished: Duration | None = None
    """The application is deleted this long after its end. If unset, it stays. It may change."""
    application_name: Annotated[str, Field(max_length=MAX_NAME)] | None = None
    """The application's name in Hadoop's reports. If unset, it is the resource's name."""
    user_name: Annotated[str, Field(pattern=USER_NAME)] | None = None
    """The HADOOP_USER_NAME of its Hadoop containers, which gives no rights in kubeyarn.

    If unset, it is the last part of the owner's name.
    """
    acls: AclsSpec | None = None
    """Who has access over RPC, besides its owner, admins and those whom Kubernetes lets get or patch it."""
    application_type: Annotated[str, Field(min_length=1, max_length=256)] = "YARN"
    """What kind of application it is, for people and tools."""
    tags: Annotated[list[Annotated[str, Field(max_length=MAX_TAG)]], Field(max_length=MAX_TAGS)] | None = None
    """Tags, for people and tools."""
    report: MasterReport | None = None
    """What the master reports about itself, which then shows in the status. It may change."""
    kill: bool = False
    """Set it to kill the application. It cannot be taken back."""
    finish: Finish | None = None
    """The master sets this to end the application as FINISHED, with no retry. It cannot be changed once set."""


class ContainerCounts(Model):
    """An application's containers, by state."""

    pending: int = 0
    """How many containers wait to be granted."""
    allocated: int = 0
    """How many containers are granted and do not run yet."""
    running: int = 0
    """How many containers are running."""
    succeeded: int = 0
    """How many containers ended with exit status 0."""
    failed: int = 0
    """How many containers ended through their own fault."""
    aborted: int = 0
    """How many containers ended through no fault of their own."""


class GroupStatus(Model):
    """The progress of one group."""

    name: str
    """The group's name."""
    succeeded: int
    """How many of its members have exited with 0."""
    succeeded_indexes: str
    """The indexes of the members that have succeeded, as ranges such as 0-3,7."""


class MasterStatus(Model):
    """Where an attempt's master runs."""

    container_id: str | None = None
    """The id of the master's container."""
    host: str | None = None
    """The host on which the master listens."""
    port: int | None = None
    """The port on which the master listens."""
    tracking_url: str | None = None
    """The address of the master's own web page."""


class EarlierAttempt(Model):
    """An attempt that has failed."""

    attempt: int
    """The attempt's number."""
    master: MasterStatus
    """The attempt's master."""
    diagnostics: str
    """Why it failed, cut to 2048 characters."""
    start_time: Time | None = None
    """When it began."""
    finish_time: Time | None = None
    """When it failed."""


class Inherited(Model):
    """The defaults that an application took from its queue."""

    priority: int | None = None
    """The queue's default priority."""
    default_lifetime: int | None = None
    """The queue's default lifetime, in seconds."""
    max_lifetime: int | None = None
    """The queue's longest lifetime, in seconds."""
    node_label: str | None = None
    """The default node label of the queue that the application was first in."""
    image: str | None = None
    """The image of the queue that the application was first in. It is set once the application has moved."""


class PreemptedStatus(Model):
    """The containers that an application has lost to preemption."""

    masters: int
    """How many masters were preempted."""
    tasks: int
    """How many other containers were preempted."""
    resources: Amounts
    """The total size of the preempted containers."""


class ApplicationStatus(Model):
    """The state of the application, as the operator last stored it."""

    application_id: str
    """YARN's id of the application."""
    user: str | None = None
    """Its owner. That is the user who submitted it over RPC, or else `system:namespace:` followed by its namespace."""
    queue: str | None = None
    """The YarnQueue that it is in."""
    mapped_from: str | None = None
    """The value of `spec.queue`, if a mapping chose another queue."""
    refused_starts: int | None = None
    """How many containers its agents have refused to start since one last accepted a start. `diagnostics` says why."""
    move_refusal: str | None = None
    """Why it has not moved to `spec.queue`."""
    inherited: Inherited | None = None
    """What it took from its queue when it entered. Later edits to the queue do not change these."""
    priority: int | None = None
    """The priority in force."""
    lifetime_seconds: int | None = None
    """The lifetime in force."""
    state: ApplicationState
    """Its state. FINISHED, FAILED and KILLED are final."""
    final_status: FinalStatus
    """Its result, which is UNDEFINED until it ends."""
    diagnostics: str = ""
    """Why it waits, or how it or its last attempt ended."""
    last_attempt_failure: str | None = None
    """Why the previous attempt failed. It is shown until the application ends."""
    progress: float = 0
    """Its progress, from 0 to 1."""
    application_type: str = "YARN"
    """`spec.applicationType`, cut to 20 characters."""
    tags: list[str] | None = None
    """`spec.tags`, in lower case."""
    attempt: int | None = None
    """The number of the current attempt, from 1. A refused application has none."""
    attempt_id: str | None = None
    """YARN's id of the current attempt."""
    attempt_state: AttemptState | None = None
    """The state of the current attempt."""
    attempt_start_time: Time | None = None
    """When the current attempt began."""
    earlier_attempts: list[EarlierAttempt] | None = None
    """The last 20 attempts before the current one."""
    max_attempts: int = 1
    """The limit on attempts that is in force."""
    attempt_failure_times: list[Time] | None = None
    """When each of the attempts that count towards `maxAttempts` ended."""
    master: MasterStatus | None = None
    """The current master."""
    max_container: Amounts | None = None
    """The most memory and vcores that one container may ask for."""
    headroom: Amounts | None = None
    """How much more the application could be granted.

    It is shown while the application has a master of the Kubernetes protocol, and is at most 5 seconds old.
    """
    containers: ContainerCounts = ContainerCounts()
    """How many containers are in each state, over all attempts."""
    resource_seconds: dict[str, int] | None = None
    """The sizes of its ended containers times how long they were held, in MB-seconds, vcore-seconds and so on."""
    preempted_resource_seconds: dict[str, int] | None = None
    """The part of `resourceSeconds` that comes from preempted containers."""
    preempted: PreemptedStatus | None = None
    """The containers that were preempted."""
    endings_counted: int = 0
    """The highest `endingNumber` of a YarnContainer that these counts include."""
    groups: list[GroupStatus] | None = None
    """The progress of each group."""
    launch_time: Time | None = None
    """When the current attempt became RUNNING."""
    finish_time: Time | None = None
    """When the application ended."""
    retired: bool | None = None
    """True once it has ended and left the operator's memory. RPC, REST and the web UI then no longer show it."""
    observed_generation: int = 0
    """The generation of the spec that this status reflects."""
    conditions: Conditions
    """The conditions Accepted, Running and Finished. Finished is true in every final state."""
