"""Capacity is granted only for a pod that a node will take."""

import pytest

from tests.harness.kind.kubectl import containers, get, items, status, submit
from tests.harness.manifests import group, queue
from tests.harness.waiting import says

FIRST, SECOND = "kubeyarn-worker", "kubeyarn-worker2"


def allocatable():
    return int(get("node", FIRST)["status"]["allocatable"]["memory"].removesuffix("Ki")) // 1024


def test_what_fits_no_node_waits_says_why_and_leaves_its_queue_to_others(temporary):
    large = allocatable() + 64
    temporary(queue("tight", maximum={"memory": f"{large}Mi"}))
    submit("large", queue="tight", groups=[group("true", memory=f"{large}Mi")])
    submit("picky", queue="tight", groups=[group("true")], podTemplate={"spec": {"nodeSelector": {"disk": "none"}}})
    status("yapp/large", diagnostics=says(f"have less than {large} MiB to give", "the taint node-role"))
    status("yapp/picky", diagnostics=says("nodeSelector (disk In none)"))
    submit("small", queue="tight", groups=[group("true")])
    status("yapp/small", finalStatus="SUCCEEDED")
    assert len(items("ycon")) == 1


@pytest.mark.long
def test_an_ask_that_fits_one_node_preempts_only_there(temporary):
    temporary(queue("owner", guarantee={"percent": 100}))
    most = {"memory": f"{allocatable() * 2 // 3}Mi"}
    submit("borrower", groups=[group("sleep", "600", count=2, **most)])
    status("yapp/borrower", containers={"running": 2})
    for node in (FIRST, SECOND):
        template = {"spec": {"nodeSelector": {"kubernetes.io/hostname": node}}}
        submit(node, queue="owner", groups=[group("true", **most)], podTemplate=template)
        status(f"yapp/{node}", finalStatus="SUCCEEDED")
        status("yapp/borrower", containers={"running": 2})
    assert sorted(each["status"]["node"] for each in containers("borrower", exitStatus=-102)) == [FIRST, SECOND]
