"""Stock frameworks from `kinit` to their output, on secure HDFS, with `privacy` on every RPC port and with TLS."""

import json
import random
import time
from collections import Counter

import pytest

from tests.harness.checkout import ROOT
from tests.harness.kind import estate, kerberos
from tests.harness.kind.kubectl import HOME, cluster, kubectl, status, wait

pytestmark = pytest.mark.long

WORDS = random.Random(0).choices([f"word{number}" for number in range(200)], k=3000)
YARN = "hadoop org.apache.hadoop.yarn.client.cli."


def kinit(user):
    return f"export KRB5CCNAME=FILE:/tmp/{user}.tickets; kinit -kt /keys/{user}.keytab {user}; "


ALICE, EVE = kinit("alice"), kinit("eve")


@pytest.fixture(scope="module")
def edge(tmp_path_factory):
    estate.install("tez", "spark3")
    with kerberos.Estate(tmp_path_factory.mktemp("kerberos")).running():
        yield


@pytest.fixture
def zone(shell):
    """A private folder in the encryption zone, with words to count."""
    folder = f"/zone/{shell.folder.rpartition('/')[2]}"
    shell.run(f"{ALICE} dfs -put - {folder}/words; dfs -chmod 700 {folder}", stdin=" ".join(WORDS))
    return folder


def assert_counted(shell, folder, kind):
    lines = shell.run(f"{ALICE} dfs -cat '{folder}/part-*'").stdout.splitlines()
    assert {word: int(count) for word, count in map(str.split, lines)} == Counter(WORDS)
    return status(f"yapp/{estate.newest_application()}", finalStatus="SUCCEEDED", applicationType=kind, attempt=1)


def test_kerberos_mapreduce_stages_in_an_encryption_zone_and_its_logs_come_by_tls(shell, zone):
    staging = f"-Dyarn.app.mapreduce.am.staging-dir={zone}/staging"
    shell.run(f"{ALICE} hadoop org.apache.hadoop.examples.ExampleDriver wordcount {staging} {zone}/words {zone}/counts")
    identity = assert_counted(shell, f"{zone}/counts", "MAPREDUCE")["applicationId"]
    assert "Created MRAppMaster" in shell.run(f"{ALICE} {YARN}LogsCLI -applicationId {identity}").stdout
    assert "Created MRAppMaster" in cluster("exec", "kubeyarn", "logs", identity).stdout


def test_kerberos_tez_takes_its_dag_from_its_owner(shell, zone):
    java = f'$JAVA_HOME/bin/java {estate.QUICK} -cp "$HADOOP_CONF_DIR:{estate.HADOOP}/*:{estate.TEZ}/*"'
    program = "org.apache.tez.examples.ExampleDriver orderedwordcount -Dtez.am.mode.session=true"
    shell.run(f"{ALICE} {java} {program} {zone}/words {zone}/counts 2")
    assert_counted(shell, f"{zone}/counts", "TEZ")


def test_kerberos_spark_outlives_its_tokens_periods_and_the_operator_and_is_closed_to_others(shell, zone):
    folder, variables = shell.folder, shell.with_spark()
    script = shell.put("job.py", (ROOT / "e2e/jobs/kerberos/job.py").read_text())
    options = f"--master yarn --deploy-mode cluster --conf spark.yarn.stagingDir=hdfs://{estate.NAMESERVICE}{zone}"
    job = shell.start(
        f"{ALICE} {variables}; $SPARK_HOME/bin/spark-submit {options} {script} {folder} {zone}/words {zone}/counts"
    )
    name = estate.newest_application()
    identity = status(f"yapp/{name}", user="kerberos:alice")["applicationId"]
    began = time.monotonic()
    wait(lambda: job.poll() is not None or not shell.run(f"test -s {folder}/tokens", check=False).returncode)
    estate.restart_operator()

    refused = shell.run(f"{EVE} {YARN}ApplicationCLI application -kill {identity}", check=False)
    assert refused.returncode and "kerberos:eve cannot perform operation MODIFY_APP" in refused.stderr
    assert "Diagnostics : N/A" in shell.run(f"{EVE} {YARN}ApplicationCLI application -status {identity}").stdout
    refused = shell.run(f"{EVE} {YARN}LogsCLI -applicationId {identity}", check=False)
    assert refused.returncode and "SparkContext" not in refused.stdout
    assert "SparkContext" in shell.run(f"{ALICE} {YARN}LogsCLI -applicationId {identity} -am 1").stdout

    with_its_tokens = (
        f"export KRB5CCNAME=FILE:/nowhere HADOOP_TOKEN_FILE_LOCATION={folder}/tokens; dfs -cat {zone}/words"
    )
    time.sleep(max(began + 3 * kerberos.RENEW_SECONDS - time.monotonic(), 0))
    assert shell.run(with_its_tokens).stdout.split() == WORDS
    passwords = shell.run(f"python3 - {folder}/tokens", stdin=PASSWORDS).stdout
    shown = (
        kubectl("get", "yapp,ycon,pods,events", "-o", "json").stdout + kubectl(*HOME, "logs", "deploy/kubeyarn").stdout
    )
    assert len(json.loads(passwords)) >= 3 and not any(each in shown for each in json.loads(passwords))
    shell.run(f"touch {folder}/go")
    assert job.wait(300) == 0
    assert_counted(shell, f"{zone}/counts", "SPARK")

    # The master has had the time to remove its staging folder. An expired token would give another error.
    wait(lambda: not kubectl(*HOME, "get", "secrets", "-l", "kubeyarn.io/has-renewed-tokens", "-o", "name").stdout)
    assert identity not in shell.run(f"{ALICE} dfs -ls -R {zone}").stdout
    assert "can't be found in cache" in shell.run(with_its_tokens, check=False).stderr


PASSWORDS = """
import base64, json, pathlib, sys
from kubeyarn.client import Credentials
tokens = Credentials.parse(pathlib.Path(sys.argv[1]).read_bytes()).tokens.values()
print(json.dumps([base64.b64encode(each.password).decode()[:20] for each in tokens]))
"""
