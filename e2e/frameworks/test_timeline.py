"""MapReduce with version 2 of the timeline service, and Tez with version 1, from a configuration that has both on."""

import json
from urllib.parse import quote

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import kubectl, status, wait

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("job_history")]

YARN = "hadoop org.apache.hadoop.yarn.client.cli"
# This still names the timeline server of the cluster that has been switched off.
OLD = {"yarn.timeline-service.enabled": "true", "yarn.timeline-service.hostname": "localhost"}
GET = f"""
import os, sys, urllib.request
from kubeyarn.hadoop.security import tokens
own = tokens.Credentials.parse(open(os.environ["HADOOP_TOKEN_FILE_LOCATION"], "rb").read()).find(tokens.CLIENT_KIND)
request = urllib.request.Request("http://{estate.WEB}" + sys.argv[1])
request.add_header("Authorization", "Bearer " + tokens.to_text(own))
print(urllib.request.urlopen(request).read().decode())
"""


def configured(shell, **more):
    """Writes the team's configuration with these additions, and gives the command that switches to it."""
    for name, properties in estate.CONFIGURATION.items():
        shell.put(f"base/{name}", estate.xml(properties | more.get(name.removesuffix("-site.xml"), {})))
    shell.put("base/log4j.properties", estate.LOG4J)
    shell.run(f"cd {shell.folder}; kubeyarn env conf --base base >env")
    return f". {shell.folder}/env"


def get(shell, path):
    return json.loads(shell.run(f"python3 - '{path}'", stdin=GET).stdout)


def deleted():
    """Gives the id of the one application, once it has ended and only the history has it."""
    name = estate.newest_application()
    identity = status(f"yapp/{name}", finalStatus="SUCCEEDED", containers={"running": 0})["applicationId"]
    kubectl("delete", "yapp", name)
    return identity


def assert_yarn_finds(shell, use, identity, containers):
    attempt = identity.replace("application", "appattempt") + "_000001"
    assert "Final-State : SUCCEEDED" in shell.run(f"{use}; {YARN}.ApplicationCLI application -status {identity}").stdout
    listed = shell.run(f"{use}; {YARN}.ApplicationCLI container -list {attempt}")
    assert listed.stdout.count("COMPLETE") >= containers and "Exception" not in listed.stderr, listed.stderr
    assert "LogType:syslog" in shell.run(f"{use}; {YARN}.LogsCLI -applicationId {identity} -am 1").stdout


def test_timeline_version_2_has_a_mapreduce_jobs_counters_configuration_and_tasks(shell):
    use = configured(
        shell, yarn=OLD | {"yarn.timeline-service.version": "2.0f"}, mapred={"mapreduce.job.emit-timeline-data": "true"}
    )
    assert (
        "Estimated value of Pi" in shell.run(f"{use}; hadoop org.apache.hadoop.examples.ExampleDriver pi 2 10").stdout
    )
    base = f"/ws/v2/timeline/apps/{(identity := deleted())}"
    [job] = get(shell, f"{base}/entities/MAPREDUCE_JOB?fields=ALL")
    assert {"JOB_SUBMITTED", "JOB_FINISHED"} <= {each["id"] for each in job["events"]}
    assert job["configs"]["mapreduce.job.name"] == "QuasiMonteCarlo"
    counters = {each["id"].rpartition(":")[2]: [*each["values"].values()] for each in job["metrics"]}
    assert counters["TOTAL_LAUNCHED_MAPS"] == [2]
    tasks = get(shell, f"{base}/entities/MAPREDUCE_TASK?fields=INFO")
    assert sorted(each["info"]["TASK_TYPE"] for each in tasks) == ["MAP", "MAP", "REDUCE"]
    application = get(shell, f"{base}?fields=ALL")
    assert application["info"]["YARN_APPLICATION_TYPE"] == "MAPREDUCE" and application["configs"]
    assert_yarn_finds(shell, use, identity, 4)


def test_timeline_version_1_has_a_tez_dag_as_its_ui_reads_it(shell):
    estate.install("tez_timeline", "java8")
    own = "/shared/opt/tez_timeline"
    # This Tez needs its own Guava, but Hadoop's version of all else.
    classpath = f"$HADOOP_CONF_DIR:{own}/guava-11.0.2.jar:{estate.HADOOP}/*:{own}/*"
    examples = f'$JAVA_HOME/bin/java {estate.QUICK} -cp "{classpath}" org.apache.tez.examples.ExampleDriver'
    # Version 1.5 is what many clusters have.
    tez = {"tez.history.logging.service.class": "org.apache.tez.dag.history.logging.ats.ATSV15HistoryLoggingService"}
    tez |= {f"tez.{kind}.launch.env": "JAVA_HOME=/shared/opt/java8" for kind in ("am", "task")}
    tez["tez.cluster.additional.classpath.prefix"] = classpath
    tez["tez.allow.disabled.timeline-domains"] = "true"  # The plugin that makes domains is not among the jars.
    tez["tez.am.tez-ui.webservice.enable"] = "false"  # Hadoop's web framework needs the newer Guava.
    use = configured(shell, yarn=OLD | {"yarn.timeline-service.version": "1.5"}, tez=tez)
    source = shell.put("words/0", "one two two")
    shell.run(f"{use}; {examples} orderedwordcount file://{source} {shell.folder}/counted 1")
    identity = deleted()

    query = "primaryFilter=" + quote(f'applicationId:"{identity}"') + "&secondaryFilter=" + quote('status:"SUCCEEDED"')
    [dag] = wait(lambda: get(shell, f"/ws/v1/timeline/TEZ_DAG_ID?limit=11&{query}")["entities"])
    assert dag["primaryfilters"]["dagName"] == ["OrderedWordCount"]
    assert get(shell, f"/ws/v1/timeline/TEZ_DAG_EXTRA_INFO/{dag['entity']}")["otherinfo"]["dagPlan"]["vertices"]
    of_dag = "?limit=9007199254740991&primaryFilter=" + quote(f'TEZ_DAG_ID:"{dag["entity"]}"')
    vertices = get(shell, f"/ws/v1/timeline/TEZ_VERTEX_ID{of_dag}")["entities"]
    assert sorted(each["otherinfo"]["vertexName"] for each in vertices) == ["Sorter", "Summation", "Tokenizer"]
    assert [
        each["otherinfo"]["status"] for each in get(shell, f"/ws/v1/timeline/TEZ_TASK_ATTEMPT_ID{of_dag}")["entities"]
    ] == ["SUCCEEDED"] * 3
    assert get(shell, f"/ws/v1/timeline/TEZ_APPLICATION/tez_{identity}")["otherinfo"]["config"]
    assert get(shell, f"/ws/v1/applicationhistory/apps/{identity}")["finalAppStatus"] == "SUCCEEDED"
    assert_yarn_finds(shell, use, identity, 2)
