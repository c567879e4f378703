"""Checks kubeyarn's promises against the journal and against what the API server showed. It does no I/O."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from e2e.soak.journal import Entry
from kubeyarn.api.model import Json

ABORTED, PREEMPTED = -100, -102


@dataclass
class Evidence:
    """Everything that a run has gathered for the checker."""

    journal: list[Entry]
    ordered: dict[str, bool]  # By name, whether it came over RPC.
    applications: list[Json]  # These and the containers are as they were just before they were deleted.
    containers: list[Json]
    pods_by_container: dict[str, list[str]]
    exit_codes: dict[str, int]  # These are as the pods showed them.
    peaks: dict[str, int]
    maxima: dict[str, int]
    stuck: dict[str, str] = field(default_factory=dict)  # The applications that made no progress, and how that showed.
    # These containers were live on a node while it was frozen or drained.
    cut_off: list[str] = field(default_factory=list)
    leftovers: list[str] = field(default_factory=list)

    def entries(self, what: str) -> list[Entry]:
        return [each for each in self.journal if each["what"] == what]

    def doomed(self) -> set[str]:
        """Gives the containers whose pod was hit by a fault.

        A pod's label can lag, so its last container counts too.
        """
        named, statuses = {*self.cut_off, *(each["container"] for each in self.entries("doomed"))}, self.statuses()
        last = {statuses.get(each["container"], {}).get("podUid"): each["container"] for each in self.entries("began")}
        pods = {statuses[each]["podUid"] for each in named if "podUid" in statuses.get(each, ())}
        return named | {last[each] for each in pods & last.keys()}

    def statuses(self) -> dict[str, Json]:
        found = (each.get("status", {}) for each in self.containers)
        return {each["containerId"]: each for each in found if "containerId" in each}


def _nothing_ran_twice(evidence: Evidence) -> Iterator[str]:
    for container, runs in Counter(each["container"] for each in evidence.entries("began")).items():
        if runs > 1:
            yield f"{container} ran {runs} times"
    for container, pods in evidence.pods_by_container.items():
        if len(pods) > 1:
            yield f"{container} had {len(pods)} pods"
    successes = Counter(
        (each["spec"]["application"], each["spec"]["member"]["index"])
        for each in evidence.containers
        if "member" in each["spec"] and each.get("status", {}).get("exitStatus") == 0
    )
    yield from (f"member {index} of {name} succeeded twice" for (name, index), count in successes.items() if count > 1)


def _pods_ran_containers_in_turn(evidence: Evidence) -> Iterator[str]:
    """A pod serves one application, and begins a container only when the one before it can write no more."""
    statuses, latest = evidence.statuses(), dict[str, str]()
    for entry in evidence.journal:
        if entry["what"] not in ("began", "exited") or not (pod := statuses.get(entry["container"], {}).get("podUid")):
            continue
        before = latest.get(pod, container := str(entry["container"]))
        if entry["what"] == "exited" and before != container:
            yield f"{container} still ran when {before} began in its pod"
        elif statuses[before]["applicationUid"] != statuses[container]["applicationUid"]:
            yield f"{container} ran in the pod of another application's {before}"
        latest[pod] = container if entry["what"] == "began" else before


def _was_being_stopped(container: str, status: Json, doomed: set[str]) -> bool:
    """A process can exit by itself between the decision to stop it and the signal. The first cause then stands."""
    if status.get("exitStatus") == PREEMPTED:
        return "its guarantee" in status.get("diagnostics", "")
    has_lost_its_master = status.get("diagnostics", "").startswith("Stopped because attempt")
    return status.get("exitStatus") == ABORTED and (container in doomed or has_lost_its_master)


def _every_ending_is_true(evidence: Evidence) -> Iterator[str]:
    statuses, codes = evidence.statuses(), {each["container"]: int(each["code"]) for each in evidence.entries("exited")}
    # NODE-6: the containers of a lost node end as ABORTED, whatever it reports once it is back.
    doomed = evidence.doomed()
    for container in {each["container"] for each in evidence.entries("began")}:
        if statuses.get(container, {}).get("state") != "COMPLETE":
            yield f"{container} ran, and has no stored ending"
    # A pod that outlives a container does not show how that ended, so the container's own word is taken there.
    held = {each["container"] for each in evidence.entries("held")}
    for container, code in ({name: codes[name] for name in held & codes.keys()} | evidence.exit_codes).items():
        stored = statuses.get(container, {}).get("exitStatus")
        if stored != code and not _was_being_stopped(container, statuses.get(container, {}), doomed):
            yield f"{container} is stored with exit status {stored}, but it ended by itself with {code}"
    for body in evidence.containers:
        container, stored = body.get("status", {}).get("containerId"), body.get("status", {}).get("exitStatus", -1)
        # A negative status is one of YARN's own, and 137 and 143 come from a stop. Masters do not journal their exits.
        if (
            stored >= 0
            and stored not in (137, 143)
            and not body["spec"].get("master")
            and codes.get(container) != stored
        ):
            yield f"{container} is stored with exit status {stored}, but itself wrote {codes.get(container)}"


def _every_ending_was_received(evidence: Evidence) -> Iterator[str]:
    statuses, received = evidence.statuses(), defaultdict(set)
    for each in evidence.entries("received"):
        received[each["container"]].add(each["status"])
    for container in {each["container"] for each in evidence.entries("held")}:
        if received[container] != {(stored := statuses.get(container, {}).get("exitStatus"))}:
            yield f"{container} ended with {stored}, and its master received {sorted(received[container]) or 'nothing'}"
    endings = Counter(each["spec"]["application"] for each in evidence.containers)
    for application in evidence.applications:
        name, counts = application["metadata"]["name"], application.get("status", {}).get("containers", {})
        counted = sum(counts.get(each, 0) for each in ("succeeded", "failed", "aborted"))
        # A grant that is cancelled before its YarnContainer is written counts as aborted, and never has one.
        unwritten = counts.get("aborted", 0)
        if "groups" in application["spec"]:
            unwritten = min(unwritten, _runs_without_a_resource(evidence, name))
        if not counted - unwritten <= endings[name] <= counted:
            yield f"{name} counts {counted} endings of {endings[name]} containers"


def _runs_without_a_resource(evidence: Evidence, application: str) -> int:
    """Counts the members that were preempted before they had a YarnContainer, by the retries of their successors."""
    specs = [each["spec"] for each in evidence.containers if each["spec"]["application"] == application]
    runs = {(member["index"], member["retry"]) for each in specs if (member := each.get("member"))}
    return len({(index, earlier) for index, retry in runs for earlier in range(retry)} - runs)


def _no_old_attempt_was_obeyed(evidence: Evidence) -> Iterator[str]:
    return (f"{each['application']} obeyed an attempt before {each['attempt']}" for each in evidence.entries("obeyed"))


def _no_maximum_was_exceeded(evidence: Evidence) -> Iterator[str]:
    for queue, peak in evidence.peaks.items():
        if peak > evidence.maxima[queue]:
            yield f"the pods of {queue} held {peak} MB, past its maximum of {evidence.maxima[queue]}"


def _every_application_ended(evidence: Evidence) -> Iterator[str]:
    found = {each["spec"].get("applicationName") or each["metadata"]["name"]: each for each in evidence.applications}
    followed = {each["name"]: each["outcome"] for each in evidence.entries("followed")}
    for name, is_rpc in evidence.ordered.items():
        status = found.get(name, {}).get("status", {})
        if status.get("finalStatus") != "SUCCEEDED":
            yield f"{name} is {status.get('state', 'missing')}, and has not succeeded. {status.get('diagnostics', '')}"
        elif not is_rpc and (lacking := _members_not_done(evidence, found[name])):
            yield f"{name} succeeded, though its members {lacking} never did"
        if name in evidence.stuck:
            yield f"{name} was stuck: {evidence.stuck[name]}"
        if is_rpc and followed.get(name) != "SUCCEEDED":
            yield f"the client of {name} got {followed.get(name)}"


def _members_not_done(evidence: Evidence, application: Json) -> list[int]:
    stem = application["status"]["applicationId"].removeprefix("application") + "_"
    done = {each["index"] for each in evidence.entries("exited") if stem in each["container"] and each["code"] == "0"}
    return [index for index in range(application["spec"]["groups"][0]["count"]) if str(index) not in done]


def _nothing_is_left(evidence: Evidence) -> Iterator[str]:
    return (f"{each} is left" for each in evidence.leftovers)


def violations(evidence: Evidence) -> list[str]:
    """Gives a sentence for each promise that the evidence shows to be broken."""
    rules = (
        _nothing_ran_twice,
        _pods_ran_containers_in_turn,
        _every_ending_is_true,
        _every_ending_was_received,
        _no_old_attempt_was_obeyed,
        _no_maximum_was_exceeded,
        _every_application_ended,
        _nothing_is_left,
    )
    return [violation for rule in rules for violation in rule(evidence)]


def report_lost(evidence: Evidence) -> None:
    """Fakes an operator that lost a Hadoop container's ending: it stores -100, and tells the master so.

    Nobody can change an ending that is stored, so this is done to the evidence that the checker reads.
    """
    doomed = evidence.doomed()
    statuses = (each["status"] for each in evidence.containers if "grant" in each["spec"])
    sound = [each for each in statuses if each["exitStatus"] == 0 and each["containerId"] not in doomed]
    status = min(sound, key=lambda each: each["containerId"] in evidence.exit_codes)  # One that only its agent saw end.
    status["exitStatus"] = ABORTED
    for each in evidence.entries("received"):
        if each["container"] == status["containerId"]:
            each["status"] = ABORTED
