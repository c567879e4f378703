"""The tree of YarnQueues, and applied applications in it."""

import pytest

from tests.harness.manifests import group, queue
from tests.harness.waiting import says, until


def ready(holds, reason, *words):
    def test(conditions):
        [condition] = conditions or [{}]
        return (condition.get("status"), condition.get("reason")) == (str(holds), reason) and says(*words)(
            condition.get("message")
        )

    return test


@pytest.fixture
def team(site):
    """A parent with capacity for two containers, and a leaf in which they run while a third waits."""
    site.add_queue("team", guarantee={"percent": 60}, maximum={"memory": "128Mi"}, image="any")
    site.add_queue("etl", parent="team", yarnName="ETL", guarantee={"percent": 50})
    site.submit(queue="etl", groups=[group("run", count=3)])
    site.application(containers={"running": 2, "pending": 1})
    return site


def test_a_parents_status_shows_the_use_below_it_what_waits_and_why(team):
    why = 'queue "team" is full: 64 MiB more would pass its maximum of 128 MiB'
    use = {"used": {"memory": "128Mi", "vcores": 2}, "pending": {"memory": "64Mi"}, "pendingContainers": 1}
    use |= {"waiting": [{"reason": why, "containers": 1}], "applications": {"running": 1, "accepted": 0}}
    team.queue("team", path="root.team", state="RUNNING", conditions=ready(True, "InForce"), **use)
    team.queue("etl", path="root.team.ETL", guarantee={"memory": "64Mi"}, maximum={"memory": "128Mi"}, **use)
    team.edit_queue("team", maximum={"memory": "1Gi"})
    team.application(containers={"running": 3})


@pytest.mark.parametrize(
    ("name", "spec", "reason", "words"),
    [
        ("team", {"parent": "team"}, "Cycle", "team -> team"),
        ("etl", {"parent": "nobody"}, "UnknownParent", '"nobody" does not exist'),
        (None, {"guarantee": {"percent": 41}}, "OverGuaranteed", "add up to 101%"),
        (None, {"parent": "etl"}, "ParentInUse", "has applications"),
    ],
)
def test_a_bad_edit_shows_in_its_queue_and_the_last_good_tree_outlives_a_restart(team, name, spec, reason, words):
    before = team.queue(name, path=bool)
    team.edit_queue(name, **spec, maximum={"memory": "1Gi"})
    team.queue(name, conditions=ready(False, reason, words, "last good spec stays in force"), path=before["path"])
    team.operator.restart()
    team.submit("later", queue="etl", groups=[group("run")])
    team.application("later", state="ACCEPTED", diagnostics=says('queue "team" is full'))
    team.application(containers={"running": 2, "aborted": 0})
    team.queue(name, conditions=ready(False, reason), inForce=before["inForce"])
    team.edit_queue(name, **{field: before["inForce"].get(field) for field in spec})
    team.queue(name, conditions=ready(True, "InForce"), inForce={"maximum": {"memory": "1Gi"}})


def test_a_queue_that_was_never_good_refuses_applications_with_its_fault(site):
    site.add_queue("orphan", parent="nobody")
    site.submit(queue="orphan", unmanaged=True)
    site.application(state="FAILED", diagnostics=says("is not ready", '"nobody" does not exist'))


def test_a_deleted_queue_that_is_in_use_drains_and_then_goes(team):
    until(lambda: all(team.api.get("YarnQueue", name)["metadata"].get("finalizers") for name in ("team", "etl")))
    for name in ("team", "etl"):
        team.api.delete("YarnQueue", name)
    team.queue("etl", state="DRAINING", conditions=ready(False, "InUse", "they carry on"))
    team.operator.restart()
    team.submit("late", queue="etl", unmanaged=True)
    team.application("late", state="FAILED", diagnostics=says("is being deleted"))
    team.kubelet.exit(team.running_pod(), 0)
    team.application(containers={"running": 2, "succeeded": 1, "aborted": 0})
    team.edit(kill=True)
    until(lambda: [each["metadata"]["name"] for each in team.api.list("YarnQueue")] == [team.name])


def test_an_application_moves_with_its_containers_and_a_refused_move_is_tried_again(team):
    team.add_queue("other", state="STOPPED", defaultPriority=7, maxLifetime="1h")
    team.edit(queue="other")
    team.application(queue="etl", moveRefusal=says("is STOPPED"))
    team.edit_queue("other", state="RUNNING")
    team.application(queue="other", moveRefusal=None, priority=7, lifetimeSeconds=3600, containers={"running": 3})
    team.edit(priority=2, lifetime="10m")
    team.application(priority=2, lifetimeSeconds=600)
    team.operator.restart()
    team.queue("team", used={"memory": "0Mi"})
    team.queue("other", used={"memory": "192Mi"})
    until(lambda: {"MoveRefused", "ApplicationMoved"} <= set(team.reasons()))


def test_a_namespace_is_mapped_and_checked_like_a_user(site):
    user = f"system:namespace:{site.name}"
    site.add_queue("root", mappings=[{"user": user, "queue": "mapped"}], acls={"submit": " "})
    site.add_queue("mapped", acls={"submit": user})
    site.api.create(queue("default"))
    site.submit("nameless", queue="default", unmanaged=True)
    site.submit("named", unmanaged=True)
    site.application("nameless", state="RUNNING", queue="mapped", mappedFrom="default")
    site.application("named", state="FAILED", diagnostics=says(f"does not let user {user} submit"))
    site.operator.restart()
    site.edit("nameless", priority=1)
    site.application("nameless", priority=1, queue="mapped")


def test_a_master_is_shown_its_headroom(site):
    site.edit_queue(maximum={"memory": "256Mi", "vcores": 3})
    site.submit(unmanaged=True)
    site.request("worker", "run")
    site.application(headroom={"memory": "192Mi", "vcores": 2})


def test_in_memory_only_mode_pods_request_no_cpu(idle_site):
    idle_site.operator.start(memoryOnly=True, capacity={"memory": "128Mi", "vcores": 1})
    idle_site.submit(groups=[group("run", count=3)])
    idle_site.application(containers={"running": 2, "pending": 1})
    assert idle_site.running_pod()["spec"]["containers"][0]["resources"]["requests"] == {"memory": "64Mi"}


def test_a_warning_is_stored_and_lapses_when_the_demand_goes(idle_site):
    site = idle_site
    site.operator.start(capacity={"memory": "64Mi", "vcores": 1}, preemptionWaitSeconds=3600)
    site.add_queue("sure", guarantee={"percent": 100}, image="any")
    site.submit(unmanaged=True)
    site.request("worker", "run")
    site.container("worker", state="RUNNING")
    site.submit("starved", queue="sure", groups=[group("run")])
    site.container("worker", preemptionTime=bool)
    site.edit("starved", kill=True)
    site.container("worker", state="RUNNING", preemptionTime=None)


def test_a_deleted_root_stays_in_force_until_the_cluster_is_idle(site):
    site.add_queue("root", image="inherited")
    site.add_queue("plain")
    site.submit(queue="plain", unmanaged=True)
    until(lambda: site.api.get("YarnQueue", "root")["metadata"].get("finalizers"))
    site.api.delete("YarnQueue", "root")
    site.queue("root", conditions=ready(False, "InUse"))
    site.operator.restart()
    site.request("worker", "run")
    assert site.running_pod()["spec"]["containers"][0]["image"] == "inherited"
    site.edit(kill=True)
    until(lambda: site.api.get("YarnQueue", "root") is None)


def test_a_restart_keeps_applications_waiting_behind_the_parallel_cap(site):
    site.edit_queue(maxParallelApplications=1)
    for name in ("first", "second"):
        site.submit(name, groups=[group("run", placement={"hosts": ["Not_A_Node"]})])
        site.application(name, state=bool)
    site.application("first", containers={"running": 1})
    site.operator.restart()
    site.edit("second", priority=1)
    site.application("second", priority=1, containers={"pending": 1}, diagnostics=says("runs at most 1"))
