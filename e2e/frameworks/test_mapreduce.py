"""Hadoop's own MapReduce programs, on HDFS."""

import random
from collections import Counter

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import HOME, containers, items, kubectl, status, wait

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("job_history")]

EXAMPLES = "hadoop org.apache.hadoop.examples.ExampleDriver"


def kept():
    """The map outputs on every node."""
    servers = [each["metadata"]["name"] for each in items("pods", *HOME, "-l", "app.kubernetes.io/component=shuffle")]
    return [
        path
        for pod in servers
        for path in kubectl(*HOME, "exec", pod, "--", "find", "/maps", "-mindepth", "1").stdout.split()
    ]


def test_mapreduce_wordcount_shuffles_from_maps_that_have_gone_and_use_no_capacity(shell, temporary):
    words = random.Random(0).choices([f"word{number}" for number in range(500)], k=9000)
    for part in range(3):
        shell.run(f"cat >{shell.folder}/{part}.txt", stdin=" ".join(words[part::3]))
    # This fits the master and one task. If an ended map were still charged, nothing else could start.
    temporary(estate.queue("narrow", maximum={"memory": "1400Mi"}))
    shell.run(f"dfs -mkdir -p words; dfs -put -f {shell.folder}/*.txt words")
    options = "-Dmapreduce.job.queuename=narrow -Dmapreduce.job.reduces=3"
    job = shell.start(f"{EXAMPLES} wordcount {options} words {shell.folder}")
    name = estate.newest_application()

    wait(lambda: sum("_m_" in path for path in kept()) == 3, kept)
    # The maps ran in one pod, and not even that is needed.
    maps = wait(lambda: found if len(found := containers(name, state="COMPLETE")) >= 3 else None)
    [pod] = {each["status"]["pod"] for each in maps}
    kubectl("delete", "pod", pod)
    assert job.wait(300) == 0
    status(
        f"yapp/{name}", finalStatus="SUCCEEDED", applicationType="MAPREDUCE", containers={"succeeded": 7, "failed": 0}
    )
    parts = shell.run(f"dfs -ls -C '{shell.folder}/part-*'").stdout.split()
    counted = dict(line.split() for line in shell.run(f"dfs -cat {' '.join(parts)}").stdout.splitlines())
    assert (len(parts), counted) == (3, {word: str(count) for word, count in Counter(words).items()})
    wait(lambda: not kept(), kept)


def test_mapreduce_terasort_is_accepted_by_teravalidate(shell):
    folder = shell.folder
    said = shell.run(f"""
        {EXAMPLES} teragen -Dmapreduce.job.maps=2 200000 {folder}/rows 2>&1 | tee /dev/stderr | grep -o 'CHECKSUM=.*'
        {EXAMPLES} terasort -Dmapreduce.job.reduces=2 {folder}/rows {folder}/sorted >&2
        {EXAMPLES} teravalidate {folder}/sorted {folder}/verdict >&2
        dfs -cat '{folder}/verdict/part-*'
    """).stdout.split()
    # Any row out of order would add a line that says "error".
    assert said[1:] == ["checksum", f"{int(said[0].removeprefix('CHECKSUM=')):x}"]


def test_mapreduce_distcp_copies_a_tree(shell):
    folder = shell.folder
    shell.run(f"""
        mkdir -p {folder}/tree/inner; seq 100000 >{folder}/tree/inner/numbers; echo top >{folder}/tree/top
        dfs -mkdir -p {folder}; dfs -put {folder}/tree {folder}/tree
        hadoop org.apache.hadoop.tools.DistCp -m 2 hdfs://{estate.NAMESERVICE}{folder}/tree file://{folder}/copy
        diff -r -x '.*.crc' {folder}/tree {folder}/copy
    """)
    status(f"yapp/{estate.newest_application()}", finalStatus="SUCCEEDED")
