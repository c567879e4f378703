"""`yarn top`, `yarn logs -am` and `yarn rmadmin`, none of which sends a token with all that it calls."""

import asyncio
import os
import re
import subprocess
from pathlib import Path

import pytest

from kubeyarn.client import Launch, Submission
from kubeyarn.hadoop import admin
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from tests.harness.java import java, launcher
from tests.harness.web_site import User

CLI = "org.apache.hadoop.yarn.client.cli."


def test_a_caller_who_only_states_a_name_learns_the_start_time_and_the_ids_of_masters(web):
    web.submit(master={"command": ["sleep", "600"], "resources": {"memory": "64Mi"}})
    identity = web.application(state="RUNNING")["applicationId"]
    base, attempts = "/ws/v1/cluster", f"/ws/v1/cluster/apps/{identity}/appattempts"
    cookies = web.call("OPTIONS", f"{base}/info?user.name=root").cookies
    assert list(web.call("GET", f"{base}/info", cookies=cookies).json()["clusterInfo"]) == ["startedOn"]
    master = {"containerId": identity.replace("application", "container") + "_01_000001", "nodeId": ""}
    listed = web.call("GET", attempts, cookies=cookies).json()["appAttempts"]["appAttempt"]
    assert listed == [master | {"nodeHttpAddress": ""}]
    for path in (f"{base}/apps", f"{base}/apps/{identity}", f"{base}/metrics", f"/ws/v1/kubeyarn/apps/{identity}/logs"):
        assert web.call("GET", path, cookies=cookies).status_code == 401

    stranger = tokens.to_text(tokens.for_logs(tokens.from_text(User(web, "stranger").token)))
    assert web.call("GET", f"/logs-token/{stranger}{attempts}").status_code == 403
    assert web.call("GET", f"/logs-token/{tokens.to_text(Token(identifier=b''))}{attempts}").status_code == 401


def test_the_token_for_logs_is_in_no_file_that_a_job_is_given(web):
    user = User(web, "owner")
    folder = Path(user.environment["HADOOP_CONF_DIR"])
    secret = tokens.to_text(tokens.for_logs(tokens.from_text(user.token)))
    having = [each for each in folder.rglob("*") if each.is_file() and secret.encode() in each.read_bytes()]
    assert [(each.parent.name, each.stat().st_mode & 0o777) for each in having] == [("private", 0o600)]
    assert secret not in str(user.environment)


@pytest.mark.long
async def test_yarn_logs_finds_the_master_of_each_attempt(web):
    owner = User(web, "owner", "create")

    async def printed(attempt, *, has_options):
        """Hadoop's `yarn` script passes YARN_LOGS_OPTS on to Java."""
        options = {"JAVA_TOOL_OPTIONS": owner.environment["YARN_LOGS_OPTS"]} if has_options else {}
        arguments = "-applicationId", identity, "-am", attempt, "-log_files", "stdout"
        done = await asyncio.to_thread(
            java, CLI + "LogsCLI", *arguments, environment=owner.environment | options, jars="hadoop"
        )
        return re.findall("attempt [0-9]+", done.stdout)

    command = "a=${CONTAINER_ID%_*}; a=${a##*_}; echo attempt $a >$LOG_DIRS/stdout; [ $a = 01 ] || sleep 600"
    with web.keeping_logs():
        async with web.client(owner.environment) as yarn:
            identity = await yarn.submit(Submission("job", Launch(command), queue=web.name, max_attempts=2))
            web.application(web.resource_of(identity), attempt=2, containers={"running": 1})
            assert await printed(2, has_options=True) == ["attempt 02"]
            assert await printed(2, has_options=False) == []
            await yarn.kill(identity)
            assert await printed(1, has_options=True) == ["attempt 01"]
            assert await printed(-1, has_options=False) == ["attempt 02"]


@pytest.mark.long
def test_yarn_top_shows_no_more_than_the_cluster_has_and_no_error(web):
    for name in ("one", "other", "third"):
        web.add_queue(name)
    environment = User(web, "anyone").environment | {"PATH": os.environ["PATH"], "TERM": "xterm"}
    command, jars = launcher("hadoop")
    top = [*command, f"{environment['HADOOP_CONF_DIR']}:{jars}", CLI + "TopCLI", "-cols", "200", "-rows", "12"]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        top, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
    ) as process:
        shown = ""
        for line in process.stdout:
            shown += line
            if "VCores:" in line:
                break
        process.kill()
    assert "Mem(GB): 16 available" in shown and "up 0d" in shown and "Exception" not in shown, shown


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-refreshQueues"], "kubeyarn import"),
        *(
            pytest.param(*each, marks=pytest.mark.long)
            for each in (
                (["-refreshNodes", "-g", "10", "-client"], "kubectl drain"),
                (["-refreshNodesResources"], "kubeyarn.io/capacity"),
                (["-updateNodeResource", "node:0", "1024", "1"], "kubeyarn.io/capacity"),
                (["-refreshSuperUserGroupsConfiguration"], "proxyUsers"),
                (["-refreshUserToGroupsMappings"], "kubeyarn env"),
                (["-getGroups", "ann"], "kubectl auth whoami"),
                (["-refreshAdminAcls"], "adminAcl"),
                (["-refreshServiceAcl"], "tokenSubjects"),
                (["-refreshClusterMaxPriority"], "maxApplicationPriority"),
                (["-addToClusterNodeLabels", "gpu"], "kubectl label"),
                (["-removeFromClusterNodeLabels", "gpu"], "kubectl label"),
                (["-replaceLabelsOnNode", "node=gpu"], "kubectl label"),
            )
        ),
    ],
)
def test_yarn_rmadmin_says_what_to_do_instead(hadoop, arguments, words):
    done = java(CLI + "RMAdminCLI", *arguments, environment=hadoop.environment("admin"), check=False)
    assert done.returncode and words in done.stderr and admin.advice("")[:40] in done.stderr, done.stderr
