"""Times Hadoop's own `pi 40 100`, with four maps at a time, from the client's start to its exit.

Both sides have the same jars, the same JVM flags and a file system that is a local folder.
"""

import contextlib
import os
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from bench.shared import peers
from bench.shared.rounds import Figures, in_turns
from e2e.conformance.hadoop import Hadoop
from kubeyarn.hadoop.conf import site_files
from tests.harness.checkout import jars_of, tool
from tests.harness.kind import estate
from tests.harness.kind.kubectl import kubectl
from tests.harness.ports import free_port

ROUNDS = 3
_PROGRAM, _ARGUMENTS = ("org.apache.hadoop.examples.ExampleDriver", "pi"), ("40", "100")
_ANSWER = "Estimated value of Pi is 3.14"
_SHUFFLE = {
    "yarn.nodemanager.aux-services": "mapreduce_shuffle",
    "yarn.nodemanager.aux-services.mapreduce_shuffle.class": "org.apache.hadoop.mapred.ShuffleHandler",
}
_SHUFFLE_JARS = "hadoop-mapreduce-client-*.jar", "netty-codec-http-*.jar"


def _options(folder: object) -> list[str]:
    """Each job gets a new staging folder. Hadoop refuses one that exists, since its owner here is not the submitter."""
    staging = f"{folder}/staging-{uuid.uuid4()}"
    options = {"fs.defaultFS": "file:///", "yarn.app.mapreduce.am.staging-dir": staging}
    return [f"-D{name}={value}" for name, value in (options | {"mapreduce.job.running.map.limit": 4}).items()]


def _seconds(run: Callable[[], subprocess.CompletedProcess[str]]) -> float:
    began, done = time.perf_counter(), run()
    if _ANSWER not in done.stdout:
        raise SystemExit(f"the job failed:\n{done.stderr[-4000:]}")
    return time.perf_counter() - began


def _on_hadoop(hadoop: Hadoop) -> subprocess.CompletedProcess[str]:
    java, jars = Path(tool("java11")).with_name("java").resolve(), f"{jars_of('hadoop')}/*"
    home = f"JAVA_HOME={java.parents[1]}"
    own = {"mapreduce.job.queuename": "default", "mapreduce.application.classpath": jars}
    own |= dict.fromkeys(("yarn.app.mapreduce.am.env", "mapreduce.map.env", "mapreduce.reduce.env"), home)
    own |= {"yarn.application.classpath": f"{hadoop.folder},{jars}"}
    site_files.write(hadoop.folder / "mapred-site.xml", estate.WITHOUT_JOB_HISTORY["mapred-site.xml"] | own)
    command = [str(java), *estate.QUICK.split(), "-cp", f"{hadoop.folder}:{jars}", *_PROGRAM]
    return subprocess.run(
        [*command, *_options(hadoop.folder), *_ARGUMENTS],
        env=hadoop.environment("owner") | {"PATH": os.environ["PATH"]},
        cwd=hadoop.folder,
        capture_output=True,
        text=True,
        check=False,
    )


def measure() -> Figures:
    estate.install("java", "hadoop")
    jars = [each for name in _SHUFFLE_JARS for each in Path(jars_of("hadoop")).glob(name)]
    shuffle = _SHUFFLE | {"mapreduce.shuffle.port": str(free_port())}
    without_hdfs = estate.WITHOUT_JOB_HISTORY | {"core-site.xml": {"fs.defaultFS": "file:///"}}
    with estate.edge(without_hdfs), contextlib.ExitStack() as stack, peers.hadoop(shuffle, jars) as hadoop:
        shell = estate.Shell(stack, stack.enter_context(tempfile.TemporaryFile()))

        def ours() -> float:
            script = f"cd {shell.folder}; hadoop {' '.join([*_PROGRAM, *_options(shell.folder), *_ARGUMENTS])}"
            seconds = _seconds(lambda: shell.run(script, check=False))
            kubectl("delete", "yapp", "--all", "--cascade=foreground")
            return seconds

        return in_turns("mapreduce_job", ours, lambda: _seconds(lambda: _on_hadoop(hadoop)), ROUNDS)
