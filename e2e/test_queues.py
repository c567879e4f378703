"""Queues that share real nodes."""

import json

import pytest

from tests.harness.kind.kubectl import IMAGE, containers, edit, events, kubectl, logs, status, submit
from tests.harness.manifests import group, queue
from tests.harness.waiting import says

SLEEP = ("sh", "-c", "trap 'exit 0' TERM; sleep 600 & wait")


def quarter():
    """Of the cluster's memory, and a little less so that two fit on each of the two workers."""
    return f"{int(status('yq/default', maximum=bool)['maximum']['memory'].removesuffix('Mi')) // 4 - 200}Mi"


def test_a_queue_borrows_the_whole_cluster_and_gives_it_back_by_preemption(temporary):
    size = quarter()
    temporary(*(queue(name, guarantee={"percent": 50}, image=IMAGE) for name in ("borrower", "lender")))
    submit("greedy", queue="borrower", groups=[group(*SLEEP, count=5, memory=size)])
    status("yapp/greedy", containers={"running": 4, "pending": 1}, diagnostics=says("the cluster is full"))

    submit("owner", queue="lender", groups=[group(*SLEEP, count=3, memory=size)])
    status("yapp/owner", containers={"running": 2, "pending": 1})
    status("yapp/greedy", state="RUNNING", containers={"running": 2, "aborted": 2, "failed": 0})
    assert len(containers("greedy", exitStatus=-102, diagnostics=says('queue "lender"'))) == 2
    reasons = events("yapp/greedy", "ContainerPreempted")
    assert reasons.index("PreemptionWarning") < reasons.index("ContainerPreempted")


@pytest.mark.long
def test_two_gangs_that_cannot_both_fit_in_their_queue_run_one_after_the_other():
    size = quarter()
    submit("first", groups=[group(*SLEEP, count=3, memory=size, gang=True)])
    status("yapp/first", containers={"running": 3})
    submit("second", groups=[group("true", count=3, memory=size, gang=True)])
    status("yapp/second", containers={"pending": 3, "allocated": 0}, diagnostics=says("needs capacity for 3 at once"))
    # It holds none of the quarter that is free.
    submit("small", groups=[group("true", memory=size)])
    status("yapp/small", finalStatus="SUCCEEDED")
    assert containers("second") == []
    edit("yapp/first", kill=True)
    status("yapp/second", finalStatus="SUCCEEDED", containers={"succeeded": 3, "aborted": 0})


def test_a_queue_that_permits_host_network_gives_hadoop_containers_their_nodes_name(temporary):
    temporary(queue("near", allow={"hostNetwork": True}))
    manifest = kubectl("kustomize", "examples/shell").stdout.replace("hello from $CONTAINER_ID", "$NM_HOST")
    template = "\n  podTemplate:\n    spec:\n"
    # On the master's own node the name would resolve without DNS.
    masters = {"matchExpressions": [{"key": "kubeyarn.io/master", "operator": "Exists"}]}
    apart = [{"labelSelector": masters, "topologyKey": "kubernetes.io/hostname"}]
    affinity = json.dumps({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": apart}})
    spec = f"\n  queue: near{template}      hostNetwork: true\n      affinity: {affinity}\n"
    kubectl("apply", "-f", "-", stdin=manifest.replace(template, spec))
    status("yapp/shell", finalStatus="SUCCEEDED")
    assert len({each["status"]["node"] for each in containers("shell")}) == 2
    for each in [each["status"] for each in containers("shell") if "grant" in each["spec"]]:
        assert each["nodeId"].partition(":")[0] == each["node"] == logs(each["pod"]).strip()
    kubectl("delete", "-k", "examples/shell")
