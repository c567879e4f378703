"""A namespace's ResourceQuotas and LimitRanges."""

import pytest

from tests.harness.kind.kubectl import apply, container, containers, kubectl, status, submit, wait
from tests.harness.manifests import application, group, launch
from tests.harness.waiting import says

ONE_WORKER = """
import asyncio
from kubeyarn.client import *
class One(Master):
    async def on_registered(self, registration):
        self.request(Resource(memory=32, vcores=1), 1)
    async def on_containers_allocated(self, containers):
        self.start(containers[0], Launch("true"))
    async def on_containers_completed(self, statuses):
        self.finish(FinalStatus.FAILED if statuses[0].exit_status else FinalStatus.SUCCEEDED)
asyncio.run(One().run())
"""


def policy(kind, **spec):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": "policy"}, "spec": spec}


HELD = "import os, time\nwhile not os.path.exists('/tmp/go'): time.sleep(0.1)\n"


def with_one_worker(name, before=""):
    return application(name, protocol="Hadoop", master=launch("python3", "-c", before + ONE_WORKER, memory="96Mi"))


def allow_pods(temporary, count):
    """Besides those that other tests' fixtures have left running."""
    temporary(policy("ResourceQuota", hard={"pods": 1000}))
    most = str(int(status("quota/policy", used=bool)["used"]["pods"]) + count)
    apply(policy("ResourceQuota", hard={"pods": most}))
    status("quota/policy", hard={"pods": most})


@pytest.mark.long
def test_under_a_quota_of_two_pods_no_member_of_a_gang_of_three_runs_and_masters_take_turns(temporary):
    allow_pods(temporary, 2)
    submit("gang", groups=[group("true", count=3, gang=True)])
    status("yapp/gang", state="ACCEPTED", diagnostics=says("a ResourceQuota refuses its pod", "exceeded quota"))
    apply(with_one_worker("one", HELD), with_one_worker("other", HELD))
    # They arrive together, so either may be the first.
    [first] = wait(lambda: {name for name in ("one", "other") if containers(name, containerId=bool)})
    [second] = {"one", "other"} - {first}
    status(f"yapp/{second}", state="ACCEPTED", diagnostics=says("ResourceQuota"))
    for name in (first, second):
        kubectl("exec", container(name, startTime=bool)["pod"], "-c", "main", "--", "touch", "/tmp/go")
        status(f"yapp/{name}", finalStatus="SUCCEEDED", attempt=1)
    assert not containers("gang")
    kubectl("delete", "quota/policy")
    status("yapp/gang", finalStatus="SUCCEEDED", containers={"failed": 0, "aborted": 0})


@pytest.mark.long
def test_pods_are_made_to_fit_a_limit_range_and_a_quota_on_limits(temporary):
    least = {"type": "Container", "min": {"cpu": "50m", "memory": "128Mi"}}
    temporary(policy("LimitRange", limits=[least]), policy("ResourceQuota", hard={"limits.cpu": 100}))
    status("quota/policy", used=bool)
    apply(with_one_worker("app"))
    status("yapp/app", finalStatus="SUCCEEDED")
    assert container("app", containerId=lambda each: each.endswith("2"))["charged"] == {"memory": "256Mi", "vcores": 10}
