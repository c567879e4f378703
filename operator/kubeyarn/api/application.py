"""YarnApplication."""

from typing import Annotated, Literal

from pydantic import Field

from kubeyarn.api.launch import NO_PROGRAM, Launch
from kubeyarn.api.model import Model, Rule, Spec, unchanged
from kubeyarn.api.pod_schema import PodTemplate
from kubeyarn.api.values import Acl, Amounts, Conditions, Duration, Image, Name, NodeLabel, Priority, Time, between
from kubeyarn.core.records.acls import USER_NAME
from kubeyarn.core.records.states import ApplicationState, AttemptState, FinalStatus

MAX_GROUPS = 32
# Bounds `succeededIndexes`, which at its worst takes 3 bytes a member.
MAX_MEMBERS = 100_000
MAX_GANG = 5000  # Nobody else is granted anything while a gang is.
MAX_ATTEMPTS = 1000
MAX_TAGS, MAX_TAG, MAX_NAME, MAX_HOST, MAX_URL, MAX_DIAGNOSTICS = 10, 100, 4096, 253, 2048, 65_536
KUBERNETES, HADOOP = "Kubernetes", "Hadoop"
_ONLY_RETRIED = "needs a master: only a master is retried"
_ANEW = "delete the application and apply it again"


class GroupSpec(Launch):
    MUTABLE = frozenset({"name", "count"})  # The name is the list's key: the application's rule holds it.
    ANEW = _ANEW
    RULES = (
        Rule("has(self.command)", NO_PROGRAM, "command"),
        Rule(f"!has(self.gang) || !self.gang || self.count <= {MAX_GANG}", f"of a gang is at most {MAX_GANG}", "count"),
    )

    name: Annotated[
        str,
        Field(max_length=63),
        Rule("self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')", "must be lower-case letters, digits and '-'"),
    ]
    """The group's name, unique in the application."""
    count: Annotated[int, between(1, MAX_MEMBERS)] = 1
    """How many members, numbered from 0. May change: lowering it releases the highest ones."""
    retries: Annotated[int, between(0, 1000)] = 0
    """How often one member may fail and be run again. Being lost through no fault of its own does not count."""
    gang: bool | None = None
    """If true its members are granted all together, and hold no room until they can be."""


class MasterSpec(Launch):
    ANEW = _ANEW

    service_account_name: Name | None = None
    """The master's service account, with the queue's leave. Unset, the pod template's, else the chart's."""


class Finish(Model):
    final_status: Literal["SUCCEEDED", "FAILED", "KILLED", "ENDED"]
    """The application's final status."""
    diagnostics: Annotated[str, Field(max_length=MAX_DIAGNOSTICS)] = ""
    """Why, for people."""


class MasterReport(Model):
    progress: float | None = None
    """Progress from 0 to 1. Other values are clamped."""
    host: Annotated[str, Field(max_length=MAX_HOST)] | None = None
    """Where the master listens. Unset, its pod's address."""
    port: Annotated[int, between(1, 65_535)] | None = None
    """The port it listens on."""
    tracking_url: Annotated[str, Field(max_length=MAX_URL)] | None = None
    """The address of its own web page."""


class AclsSpec(Model):
    view: Acl | None = None
    """Who else may read its reports: users, a space, then groups, each separated by commas. `*` is everybody."""
    modify: Acl | None = None
    """Who else may kill it and signal its containers, in the same form."""


def _only_with_master(field: str) -> Rule:
    return Rule(f"has(self.master) || !has(self.{field})", _ONLY_RETRIED, field)


def _never_with_groups(field: str) -> Rule:
    return Rule(f"!has(self.groups) || !has(self.{field})", "is for a master to set; groups have none", field)


class ApplicationSpec(Spec):
    """What to run. Needs exactly one of `groups`, `master` and `unmanaged`."""

    MUTABLE = frozenset({"queue", "groups", "priority", "lifetime", "ttl_after_finished", "report", "kill", "finish"})
    ANEW = _ANEW
    RULES = (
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
        # It also lets an unmanaged Hadoop master register again (AM-1).
        Rule(
            "has(self.master) || self.protocol == 'Hadoop' || !has(self.keepContainersAcrossAttempts)",
            _ONLY_RETRIED,
            "keepContainersAcrossAttempts",
        ),
    )

    queue: Name = "default"
    """The YarnQueue to run in, a leaf. Changing it moves the application, with its containers."""
    node_label: NodeLabel | None = None
    """The node label of containers that name none. Unset, the queue's default."""
    image: Image | None = None
    """The image of all its containers that name none. Unset, the queue's."""
    pod_template: PodTemplate | None = None
    """Additions to every pod: volumes, tolerations, sidecars. Checked against an allow-list and the queue's leave."""
    groups: (
        Annotated[
            list[GroupSpec],
            Field(
                max_length=MAX_GROUPS,
                json_schema_extra={"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
            ),
            Rule("size(self) > 0", "needs at least one group"),
            Rule(
                f"self.map(group, group.count).sum() <= {MAX_MEMBERS}",
                f"may have at most {MAX_MEMBERS} members in all; split the work over applications",
            ),
        ]
        | None
    ) = None
    """Groups of like containers, with the operator as their master. Succeeds when every member has exited 0."""
    master: MasterSpec | None = None
    """A master to run as container 1 of each attempt. Exit 0 ends the application; any other fails the attempt."""
    unmanaged: bool = False
    """If true the master is outside the cluster, or is a person with kubectl. It ends by `finish` or `kill`."""
    protocol: Annotated[
        str,
        Field(max_length=32),
        Rule(f"self in {[KUBERNETES, HADOOP]}", "must be Kubernetes or Hadoop"),
    ] = KUBERNETES
    """How the master talks: `Kubernetes` makes and watches YarnContainers, `Hadoop` calls the AM protocol."""
    max_attempts: Annotated[int, between(1, MAX_ATTEMPTS)] | None = None
    """How many attempts may fail. Unset, the operator's default; above its limit, that limit."""
    attempt_failures_validity_interval: Duration | None = None
    """Only attempts that failed within this time count towards `maxAttempts`. Unset, all do."""
    keep_containers_across_attempts: bool | None = None
    """If true, running containers outlive a failed attempt. Unset, they end with it."""
    priority: Priority | None = None
    """In its queue the larger is served first. Unset, the queue's default. May change."""
    lifetime: Duration | None = None
    """It is killed this long after its creation, time in the queue included. Unset, the queue's default. May change."""
    ttl_after_finished: Duration | None = None
    """It is deleted this long after its end. Unset, it stays. May change."""
    application_name: Annotated[str, Field(max_length=MAX_NAME)] | None = None
    """Its name in Hadoop's reports. Unset, the resource's."""
    user_name: Annotated[str, Field(pattern=USER_NAME)] | None = None
    """The HADOOP_USER_NAME of its Hadoop containers. It gives no right here. Unset, the end of its owner's name."""
    acls: AclsSpec | None = None
    """Who has access over RPC, besides its owner, admins and those whom Kubernetes lets get or patch it."""
    application_type: Annotated[str, Field(min_length=1, max_length=256)] = "YARN"
    """What kind of application it is, for people and tools."""
    tags: Annotated[list[Annotated[str, Field(max_length=MAX_TAG)]], Field(max_length=MAX_TAGS)] | None = None
    """Tags, for people and tools."""
    report: MasterReport | None = None
    """What the master has to say about itself; it shows in the status. May change."""
    kill: bool = False
    """Set it to kill the application. Cannot be taken back."""
    finish: Finish | None = None
    """Set by the master to end the application as FINISHED, with no retry. Cannot be changed once set."""


class ContainerCounts(Model):
    pending: int = 0
    """Waiting for room in the queue."""
    allocated: int = 0
    """Granted, but not yet running."""
    running: int = 0
    """Running."""
    succeeded: int = 0
    """Ended with exit status 0."""
    failed: int = 0
    """Ended through their own fault."""
    aborted: int = 0
    """Ended through no fault of their own."""


class GroupStatus(Model):
    name: str
    """The group's name."""
    succeeded: int
    """How many of its members have exited 0."""
    succeeded_indexes: str
    """Which ones, as ranges such as 0-3,7."""


class MasterStatus(Model):
    container_id: str | None = None
    """The master's container."""
    host: str | None = None
    """Where it listens."""
    port: int | None = None
    """The port it listens on."""
    tracking_url: str | None = None
    """The address of its own web page."""


class EarlierAttempt(Model):
    attempt: int
    """Its number."""
    master: MasterStatus
    """Its master."""
    diagnostics: str
    """Why it failed, cut to 2048 characters."""
    start_time: Time | None = None
    """When it began."""
    finish_time: Time | None = None
    """When it failed."""


class Inherited(Model):
    priority: int | None = None
    """The queue's default priority."""
    default_lifetime: int | None = None
    """Its default lifetime, in seconds."""
    max_lifetime: int | None = None
    """Its longest lifetime, in seconds."""
    node_label: str | None = None
    """The first queue's default node label."""
    image: str | None = None
    """The first queue's image, once the application has moved."""


class PreemptedStatus(Model):
    masters: int
    """How many masters."""
    tasks: int
    """How many others."""
    resources: Amounts
    """What they held, in all."""


class ApplicationStatus(Model):
    """What has become of it."""

    application_id: str
    """YARN's id of the application."""
    user: str | None = None
    """Its owner: who submitted it over RPC, or else `system:namespace:` and its namespace."""
    queue: str | None = None
    """The YarnQueue that it is in."""
    mapped_from: str | None = None
    """`spec.queue`, if a mapping chose another."""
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
    """Its result; UNDEFINED while it lives."""
    diagnostics: str = ""
    """Why it waits, or how it or its last attempt ended."""
    last_attempt_failure: str | None = None
    """Why the attempt before this one failed, while the application lives."""
    progress: float = 0
    """From 0 to 1."""
    application_type: str = "YARN"
    """`spec.applicationType`, cut to 20 characters."""
    tags: list[str] | None = None
    """`spec.tags`, in lower case."""
    attempt: int | None = None
    """The number of the current attempt, from 1. A refused application has none."""
    attempt_id: str | None = None
    """YARN's id of that attempt."""
    attempt_state: AttemptState | None = None
    """The state of that attempt."""
    attempt_start_time: Time | None = None
    """When that attempt began."""
    earlier_attempts: list[EarlierAttempt] | None = None
    """The last 20 attempts before it."""
    max_attempts: int = 1
    """The limit in force."""
    attempt_failure_times: list[Time] | None = None
    """When the attempts that count towards it ended."""
    master: MasterStatus | None = None
    """The current master."""
    max_container: Amounts | None = None
    """The most memory and vcores that one container may ask for."""
    headroom: Amounts | None = None
    """How much more it could be granted, while it has a master of the Kubernetes protocol. At most 5 seconds old."""
    containers: ContainerCounts = ContainerCounts()
    """How many containers are in each state, over all attempts."""
    resource_seconds: dict[str, int] | None = None
    """What its ended containers held, times how long: MB-seconds of memory, vcore-seconds and so on."""
    preempted_resource_seconds: dict[str, int] | None = None
    """The part of that which was held by containers that were preempted."""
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
    """True once it has ended and left the operator's memory. RPC, REST and the pages then no longer show it."""
    observed_generation: int = 0
    """The generation of the spec that this status answers."""
    conditions: Conditions
    """Accepted, Running and Finished. Finished is true in every final state."""
