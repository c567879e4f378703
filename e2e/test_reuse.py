"""Pods that run their application's containers one after another."""

import pytest

from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import console, containers, items, status, submit, wait
from tests.harness.manifests import launch, queue

MASTER = (ROOT / "e2e/jobs/reuse/master.py").read_text()
# With its agent, a master takes 192Mi and a worker 160Mi.
MESSY = (
    "setsid sh -c 'trap \"\" TERM; sleep 600 &'; mkdir -p a/b; touch a/b/c $LOCAL_DIRS/left; chmod 0 a; printf messy"
)
# It lists processes, files and variables. The pattern's brackets keep it from finding itself.
CURIOUS = """
    grep -ls 'slee[p]' /proc/[0-9]*/comm; ls -A $LOCAL_DIRS $LOG_DIRS/..; env | grep -o '^OWN_[0-9]*'
    find /kubeyarn -name container_tokens | wc -l
"""
HUNGRY = "echo hungry; exec python3 -c 'bytearray(2**29)'"


def run(name, queue, *commands):
    submit(name, queue=queue, protocol="Hadoop", master=launch("python3", "-c", MASTER, *commands, memory="96Mi"))


def workers(name):
    found = (each["status"] for each in containers(name, containerId=bool) if "grant" in each["spec"])
    return sorted(found, key=lambda each: each["containerId"])


def test_a_reused_pod_is_clean_and_each_container_has_its_own_ending_and_an_oom_kill_ends_the_pod(temporary):
    temporary(queue("one", maximum={"memory": "352Mi"}, maxMasterPercent=50))
    run("app", "one", MESSY, CURIOUS, "echo failing; exit 3", HUNGRY, "echo after >/dev/shm/left; echo after", "true")
    status("yapp/app", finalStatus="SUCCEEDED")
    messy, curious, failing, hungry, after, last = found = workers("app")

    assert [each["exitStatus"] for each in found] == [0, 0, 3, -104, 0, 0]
    assert len({each["pod"] for each in found[:4]}) == 1 and len({each["pod"] for each in (hungry, after, last)}) == 3
    assert failing["diagnostics"].endswith("The end of its output:\nfailing")
    assert "hungry" in hungry["diagnostics"] and "failing" not in hungry["diagnostics"]
    assert (console(messy).strip(), console(failing), console(after)) == ("messy", "failing\n", "after\n")
    seen = [line for line in console(curious).split() if not line.endswith(":")]
    assert seen == [curious["containerId"], curious["containerId"], "OWN_3", "2"]
    wait(
        lambda: (
            {each["status"]["phase"] for each in items("pods", "-l", "kubeyarn.io/agent")} <= {"Succeeded", "Failed"}
        )
    )


@pytest.mark.long
def test_a_queue_that_reuses_its_pods_hands_its_share_over_to_the_queue_whose_turn_it_is(temporary):
    """The parent has capacity for two masters and two workers, and nothing is preempted."""
    halves = [
        queue(name, parent="both", guarantee={"memory": "352Mi"}, maxMasterPercent=60) for name in ("early", "late")
    ]
    temporary(queue("both", maximum={"memory": "704Mi"}, guarantee={"memory": "704Mi"}), *halves)
    run("early", "early", *["sleep 0.5"] * 1000)
    status("yapp/early", containers={"succeeded": lambda count: count > 6})
    run("late", "late", *["true"] * 6)
    status("yapp/late", finalStatus="SUCCEEDED", containers={"succeeded": 7, "aborted": 0})
    status("yapp/early", state="RUNNING", containers={"aborted": 0, "failed": 0})

    early, late = ({each["pod"] for each in workers(name) if "pod" in each} for name in ("early", "late"))
    assert len(late) == 1 and len(early) <= 5 and not early & late
