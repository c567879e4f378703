"""Tez's own programs, on HDFS. Its optimization for output on the reader's own host stays on."""

import random
from collections import Counter

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import status

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("hdfs")]

CLASSPATH = f"$HADOOP_CONF_DIR:{estate.HADOOP}/*:{estate.TEZ}/*"
EXAMPLES = f'$JAVA_HOME/bin/java {estate.QUICK} -cp "{CLASSPATH}" org.apache.tez.examples.ExampleDriver'
# Each input file then gets a task of its own.
UNGROUPED = "-Dtez.grouping.min-size=1 -Dtez.grouping.max-size=10"


@pytest.fixture(scope="module", autouse=True)
def tez():
    estate.install("tez")


def put(shell, name, *parts):
    for number, words in enumerate(parts):
        shell.run(f"mkdir -p {shell.folder}/{name}; cat >{shell.folder}/{name}/{number}", stdin="\n".join(words))
    return f"file://{shell.folder}/{name}"


def lines(shell, folder):
    return shell.run(f"dfs -cat '{folder}/part-*'").stdout.splitlines()


def assert_no_task_ran_again(printed):
    assert "NUM_FAILED_TASKS" not in printed and "NUM_FAILED_SHUFFLE_INPUTS=0" in printed, printed[-6000:]
    status(f"yapp/{estate.newest_application()}", finalStatus="SUCCEEDED", applicationType="TEZ")


def test_tez_orders_word_counts_from_tasks_that_have_gone(shell):
    words = random.Random(0).choices([f"word{number}" for number in range(500)], k=9000)
    source, options = put(shell, "words", words[::2], words[1::2]), "-Dtez.am.container.reuse.enabled=false"
    done = shell.run(f"{EXAMPLES} orderedwordcount {options} {UNGROUPED} -counter {source} {shell.folder} 2")
    counted = [(word, int(count)) for word, count in map(str.split, lines(shell, shell.folder))]
    assert dict(counted) == Counter(words) and counted == sorted(counted, key=lambda pair: pair[1])
    assert_no_task_ran_again(done.stderr)


def test_tez_joins_by_hash_in_containers_that_it_uses_again(shell):
    left, right = ([f"key{number}" for number in range(0, 6000, step)] for step in (2, 3))
    sources = put(shell, "left", left[::2], left[1::2]), put(shell, "right", right)
    done = shell.run(f"{EXAMPLES} hashjoin {UNGROUPED} -counter {' '.join(sources)} 2 {shell.folder}")
    assert sorted(lines(shell, shell.folder)) == sorted({*left} & {*right})
    assert_no_task_ran_again(done.stderr)
