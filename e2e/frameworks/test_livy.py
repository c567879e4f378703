"""Livy's batches. Livy submits for another user, and follows and kills the job under its own name."""

import json

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import apply, status, wait

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("hdfs")]

CALL = """
import sys, urllib.request as web
method, path, body = sys.argv[1], sys.argv[2], sys.stdin.buffer.read() or None
request = web.Request("http://127.0.0.1:8998" + path, body, {"Content-Type": "application/json"}, method=method)
print(web.urlopen(request).read().decode())
"""


def test_livy_runs_follows_and_kills_the_batches_of_another_user(shell, temporary):
    estate.install("spark3", "livy")
    temporary(estate.ANALYSTS)
    apply(estate.queue(acls={"administer": "system:serviceaccount:default:gateway"}))
    shell.run("dfs -mkdir -p /user; dfs -chmod 777 /user")
    settings = {
        "server.host": "127.0.0.1",
        "spark.master": "yarn",
        "spark.deploy-mode": "cluster",
        "impersonation.enabled": "true",
        "file.local-dir-whitelist": "/shared",
        "server.yarn.poll-interval": "1s",
        "ui.enabled": "false",
    }
    shell.put("livy/livy.conf", "".join(f"livy.{name} = {value}\n" for name, value in settings.items()))
    java = f'$JAVA_HOME/bin/java {estate.QUICK} -cp "$HADOOP_CONF_DIR:/shared/opt/livy/*"'
    start = (
        f"LIVY_CONF_DIR={shell.folder}/livy LIVY_LOG_DIR={shell.folder} exec {java} org.apache.livy.server.LivyServer"
    )
    shell.serve(f"{shell.with_spark()}; {start}", 8998)
    client = shell.put("call.py", CALL)

    def call(method, path, body=None):
        return json.loads(shell.run(f"python3 {client} {method} {path}", json.dumps(body) if body else "").stdout)

    def batch(scenario, state):
        body = {"file": f"file://{shell.folder}/job.py", "args": [scenario, shell.folder], "proxyUser": "analyst"}
        path = f"/batches/{call('POST', '/batches', body)['id']}"
        wait(lambda: call("GET", path)["state"] == state and call("GET", path)["appId"], lambda: call("GET", path))
        return path, "yapp/" + call("GET", path)["appId"].replace("_", "-")

    _, done = batch("total", "success")
    status(done, finalStatus="SUCCEEDED", user="analyst")
    assert json.loads(*shell.lines("result")) == {"sum": 5050, "user": "analyst"}

    path, endless = batch("endless", "running")
    call("DELETE", path)
    status(endless, state="KILLED")
