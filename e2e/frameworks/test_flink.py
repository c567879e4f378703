import itertools

import pytest

from tests.harness.kind import flink
from tests.harness.kind.kubectl import container, containers, kubectl, status, wait

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("hdfs")]

COUNT = 300


def test_flink_in_application_mode_survives_a_deleted_task_manager(shell):
    name = flink.submit(shell, COUNT)
    wait(lambda: len(shell.lines("sums")) > 30)
    [first] = [each["status"] for each in containers(name, state="RUNNING") if "grant" in each["spec"]]
    kubectl("delete", "pod", first["pod"])
    container(name, containerId=first["containerId"], exitStatus=-100)
    assert len(shell.lines("sums")) < COUNT

    status(f"yapp/{name}", state="FINISHED", finalStatus="SUCCEEDED", attempt=1, applicationType="Apache Flink")
    sums = list(map(int, shell.lines("sums")))
    # It went on from a checkpoint: the last few may have come twice, but not the first.
    assert sorted(set(sums)) == list(itertools.accumulate(range(COUNT))) and sums.count(0) == 1
