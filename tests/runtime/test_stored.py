"""This version opens all that each released version stored, as kept in tests/stored. Those files are never edited."""

import pytest

from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.security import tokens
from tests.harness.control_plane import installed
from tests.harness.stored import STORED, StoredSite, restore
from tests.harness.waiting import says, until

KEPT = "applicationId", "containerId", "state", "finalStatus", "exitStatus", "finishTime", "user", "attempt", "podUid"


def standing(site):
    found = site.api.list("YarnApplication") + site.api.list("YarnContainer")
    return {each["metadata"]["name"]: {field: each["status"].get(field) for field in KEPT} for each in found}


@pytest.fixture
def site(tmp_path):
    """It has an etcd of its own, since the stored objects have fixed names."""
    with installed(tmp_path) as plane, StoredSite(plane, tmp_path).open() as site:
        yield site


@pytest.mark.parametrize("version", sorted(each.name for each in STORED.iterdir()))
async def test_what_a_released_version_stored_is_taken_up_and_carried_on(site, version):
    # The stored pods are not to be run again.
    site.kubelet.ignores = lambda pod: True
    site.api.create({"kind": "Namespace", "metadata": {"name": site.home}})
    held = restore(site, STORED / version)
    until(lambda: len(site.api.list("YarnApplication")) == 5)
    before, pods = standing(site), {each["metadata"]["uid"] for each in site.api.list("Pod")}
    site.operator.start()
    site.submit("later", unmanaged=True)
    site.application("later", state="RUNNING")
    assert {name: status for name, status in standing(site).items() if name != "later"} == before
    assert {each["metadata"]["uid"] for each in site.api.list("Pod")} == pods
    assert "in epoch 1" in site.operator.log
    site.application("members", containers={"succeeded": 1, "running": 2, "pending": 1})
    site.application("ended", diagnostics=says("exit status was 3"))
    site.queue("small", used={"memory": "128Mi"})
    named = {each["spec"].get("applicationName"): each for each in site.api.list("YarnApplication")}

    async with Channel(("127.0.0.1", site.ports["scheduler"]), held["master"]) as master:
        assert (
            len((await master.call(protocols.REGISTER, calls.RegisterRequest())).containers_from_previous_attempts) == 1
        )
        answer = await master.call(protocols.ALLOCATE, calls.AllocateRequest())
        assert [each.exit_status for each in answer.completed_container_statuses] == [7]

    with site.keeping_logs():
        logs = f"/ws/v1/kubeyarn/apps/{named['unmanaged']['status']['applicationId']}/logs"
        headers = {"Authorization": f"Bearer {tokens.to_text(held['client'])}"}
        [file] = [each for each in site.call("GET", logs, headers=headers).json()["files"] if each["name"] == "stdout"]
        assert site.call("GET", f"{logs}/{file['containerId']}/stdout", headers=headers).text == "to a file\n"

    site.kubelet.ignores = lambda pod: pod["metadata"]["uid"] in pods
    site.edit_queue("full", maxParallelApplications=None)
    site.application(named["waiting"]["metadata"]["name"], diagnostics=says("before it unregistered"))
    assert [run.output() for run in site.kubelet.runs.values()] == ["launched from its Secret\n"]
