"""A Flink job in application mode."""

from tests.harness.kind import estate

FLINK = "/shared/opt/flink"
LOG4J2 = """\
rootLogger.level = INFO
rootLogger.appenderRef.out.ref = out
appender.out.name = out
appender.out.type = Console
"""


def submit(shell, count):
    """Starts a job that writes this many running sums to the file `sums`, and gives its resource's name."""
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
          run -t yarn-application -c Sum {FLINK}/job.jar {folder}/sums {count}
    """)
    return estate.newest_application()
