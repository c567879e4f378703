"""Airflow's SparkSubmitHook, in both of the ways in which it can follow and kill a job."""

import json

import pytest

from tests.harness.checkout import ROOT
from tests.harness.kind import estate
from tests.harness.kind.kubectl import status, wait

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("hdfs")]

# Hadoop's own script does the same, but it is in no jar.
YARN = f"""#!/bin/bash
exec $JAVA_HOME/bin/java -cp "$HADOOP_CONF_DIR:{estate.HADOOP}/*" org.apache.hadoop.yarn.client.cli.ApplicationCLI "$@"
"""


@pytest.mark.parametrize("way", ["client", "rest"])
def test_airflow_follows_a_spark_job_to_its_end_and_kills_another(shell, way):
    estate.install("spark3", "airflow")
    folder, token = shell.folder, shell.run("kubeyarn token").stdout.strip()
    extra = {"deploy-mode": "cluster", "yarn_resourcemanager_webapp_address": f"http://airflow:{token}@{estate.WEB}"}
    connection = shell.put("connection", json.dumps({"conn_type": "spark", "host": "yarn", "extra": extra}))
    shell.run(f"chmod +x {shell.put('bin/yarn', YARN)}")
    task = f"""{shell.with_spark()}
        export PATH={folder}/bin:$SPARK_HOME/bin:$PATH PYTHONPATH=/shared/opt/airflow AIRFLOW_HOME={folder}/airflow
        export AIRFLOW_CONN_SPARK_DEFAULT=$(cat {connection})
        exec python3 {shell.put("task.py", (ROOT / "e2e/jobs/airflow/task.py").read_text())} {way}"""

    shell.run(f"{task} total {folder}")
    assert json.loads(*shell.lines("result"))["sum"] == 5050
    status(f"yapp/{(done := estate.newest_application())}", finalStatus="SUCCEEDED")

    running = shell.start(f"{task} endless {folder}")
    wait(lambda: "endless-" in shell.run(f"ls {folder}").stdout)
    shell.run(f"touch {folder}/kill")
    status(f"yapp/{estate.newest_application([done])}", state="KILLED")
    assert running.wait(120) != 0
