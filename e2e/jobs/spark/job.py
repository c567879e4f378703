"""Spark jobs for e2e/frameworks. Each writes what it found to `result` in the folder that it is given."""

import json
import os
import sys
import time
from pathlib import Path

from pyspark import SparkContext

scenario, folder = sys.argv[1], Path(sys.argv[2])


def wait(holds):
    while not holds():
        time.sleep(0.2)


def meet(name, count):
    """Returns once so many containers are in here together, so that the tasks cannot all run in one."""
    (folder / f"{name}-{os.environ['CONTAINER_ID']}").touch()
    wait(lambda: len(list(folder.glob(f"{name}-*"))) >= count)


def shuffled(context, name):
    def words(_):
        meet(name, 2)
        text = Path("words.txt").read_text() + Path("pack/inner/more.txt").read_text()
        return [(word, [os.environ["NM_HOST"]]) for word in text.split()]

    return context.parallelize(range(2), 2).flatMap(words).reduceByKey(lambda left, right: sorted(left + right), 2)


def plain(context):
    return shuffled(context, "map").collectAsMap()


def stormy(context):
    """The test looks on, and does its damage, between the steps."""
    hosts = shuffled(context, "map")
    before = hosts.collectAsMap()
    (folder / "shuffled").touch()
    wait((folder / "damaged").exists)
    context.parallelize(range(2), 2).foreach(lambda _: meet("again", 2))
    after = hosts.collectAsMap()
    (folder / "idle").touch()
    wait((folder / "shrunk").exists)
    return {"before": before, "after": after}


def elastic(context):
    """Reads the same map output again, once the test has seen the executors go."""
    hosts = shuffled(context, "map")
    before = hosts.collectAsMap()
    (folder / "shuffled").touch()
    wait((folder / "shrunk").exists)
    return {"before": before, "after": hosts.collectAsMap(), "maps": len(list(folder.glob("map-*")))}


def total(context):
    return {"sum": context.parallelize(range(101), 2).sum(), "user": context.sparkUser()}


def endless(context):
    context.parallelize([0], 1).foreach(lambda _: meet("endless", 2))


with SparkContext() as spark:
    [chosen] = (each for each in (plain, stormy, elastic, total, endless) if each.__name__ == scenario)
    (folder / "result").write_text(json.dumps(chosen(spark)))
