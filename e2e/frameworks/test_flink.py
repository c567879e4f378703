import itertools

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import container, containers, kubectl, status, wait

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("hdfs")]

FLINK, COUNT = "/shared/opt/flink", 300
LOG4J2 = """\
rootLogger.level = INFO
rootLogger.appenderRef.out.ref = out
appender.out.name = out
appender.out.type = Console
"""


def test_flink_in_application_mode_survives_a_deleted_task_manager(shell):
    estate.install("flink")
    folder = shell.folder
    configuration = f"""
        yarn.application.queue: {estate.QUEUE}
        jobmanager.memory.process.size: 800m
        taskmanager.memory.process.size: 1g
        env.java.opts.all: {estate.QUICK}
        execution.checkpointing.dir: hdfs://{folder}/checkpoints
    """
    shell.run(f"cat >{folder}/config.yaml", stdin=configuration)
    shell.run(f"cat >{folder}/log4j.properties", stdin=LOG4J2)
    shell.run(f"""
        FLINK_CONF_DIR={folder} FLINK_LIB_DIR={FLINK}/lib $JAVA_HOME/bin/java {estate.QUICK} \
          -cp "{FLINK}/lib/*:$HADOOP_CONF_DIR:{estate.HADOOP}/*" org.apache.flink.client.cli.CliFrontend \
          run -t yarn-application -c Sum {FLINK}/job.jar {folder}/sums {COUNT}
    """)
    name = estate.newest_application()
    wait(lambda: len(shell.lines("sums")) > 30)
    [first] = [each["status"] for each in containers(name, state="RUNNING") if "grant" in each["spec"]]
    kubectl("delete", "pod", first["pod"])
    container(name, containerId=first["containerId"], exitStatus=-100)
    assert len(shell.lines("sums")) < COUNT

    status(f"yapp/{name}", state="FINISHED", finalStatus="SUCCEEDED", attempt=1, applicationType="Apache Flink")
    sums = list(map(int, shell.lines("sums")))
    # It went on from a checkpoint: the last few may have come twice, but not the first.
    assert sorted(set(sums)) == list(itertools.accumulate(range(COUNT))) and sums.count(0) == 1
