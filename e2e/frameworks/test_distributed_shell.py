"""Hadoop's DistributedShell, and the yarn command beside it."""

import re

import pytest

from tests.harness import manifests
from tests.harness.kind import estate
from tests.harness.kind.kubectl import console, container, containers, status

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("hdfs")]

CLIENT = (
    "hadoop org.apache.hadoop.yarn.applications.distributedshell.Client "
    f"-jar {estate.HADOOP}/hadoop-yarn-applications-distributedshell-*.jar -master_memory 512 -container_memory 64"
)


def workers(name, **wanted):
    return [each["status"] for each in containers(name, **wanted) if "grant" in each["spec"]]


def test_distributed_shell_runs_a_script_with_its_arguments_and_files_in_each_container(shell):
    folder = shell.folder
    shell.run(f"""
        echo 'echo "$CONTAINER_ID $1 $GREETING $(cat data.txt) $USER"' >{folder}/script.sh
        echo staged >{folder}/data.txt
        {CLIENT} -queue {estate.QUEUE} -num_containers 3 -shell_script {folder}/script.sh -shell_args first \
          -shell_env GREETING=hello -localize_files {folder}/data.txt
    """)
    name = estate.newest_application()
    status(f"yapp/{name}", finalStatus="SUCCEEDED")
    said = {each["containerId"]: console(each) for each in workers(name, exitStatus=0)}
    assert said == {identity: f"{identity} first hello staged gateway\n" for identity in said} and len(said) == 3


def test_distributed_shell_fails_when_a_container_outgrows_its_local_dirs(shell, temporary):
    temporary(estate.queue("tight", localDirSize="20Mi"))
    shell.run(f"echo 'head -c 50M /dev/zero >$LOCAL_DIRS/fill; sleep 600' >{shell.folder}/script.sh")
    result = shell.run(f"{CLIENT} -queue tight -shell_script {shell.folder}/script.sh", check=False)
    [worker] = workers(estate.newest_application())
    assert (result.returncode, worker["exitStatus"]) == (2, -109) and "20Mi" in worker["diagnostics"]


def test_yarn_cli_lists_changes_signals_and_kills(shell, temporary):
    def yarn(command, arguments):
        words = f"{command} {arguments}" if command not in ("node", "queue") else arguments
        kind = {"node": "NodeCLI", "queue": "QueueCLI"}.get(command, "ApplicationCLI")
        return shell.run(f"hadoop org.apache.hadoop.yarn.client.cli.{kind} {words}").stdout

    temporary(manifests.queue("other", guarantee={"percent": 25}))
    shell.start(f"{CLIENT} -queue {estate.QUEUE} -appname Sleeper -num_containers 2 -shell_command 'sleep 600'")
    name = estate.newest_application()
    identity, attempt = map(status(f"yapp/{name}", containers={"running": 3}).get, ("applicationId", "attemptId"))

    assert re.search(
        rf"{identity}\s+Sleeper\s+YARN\s+\S+/gateway\s+{estate.QUEUE}\s+RUNNING", yarn("application", "-list")
    )
    assert re.search(rf"{attempt}\s+RUNNING\s+container_\S+_000001", yarn("applicationattempt", f"-list {identity}"))
    listed = re.findall(r"^(container_\S+)\s.*RUNNING", yarn("container", f"-list {attempt}"), re.MULTILINE)
    assert sorted(listed) == sorted(each["status"]["containerId"] for each in containers(name, state="RUNNING"))
    nodes = re.findall(r"(kubeyarn-worker2?):0\s+RUNNING\s+\S+\s+(\d+)", yarn("node", "-list"))
    assert (len(nodes), sum(int(count) for _, count in nodes)) == (2, 3)

    yarn("application", f"-movetoqueue {identity} -queue other")
    yarn("application", f"-appId {identity} -updatePriority 7")
    yarn("application", f"-appId {identity} -updateLifetime 3600")
    shown = yarn("application", f"-status {identity}")
    assert all(line in shown for line in ("Queue : other", "Application Priority : 7", "State : RUNNING")), shown
    assert 3500 < int(re.search(r"RemainingTime : (\d+)seconds", shown)[1]) <= 3600
    assert "Capacity : 25.00%" in yarn("queue", "-status other")

    victim = workers(name, state="RUNNING")[0]["containerId"]
    yarn("container", f"-signal {victim} FORCEFUL_SHUTDOWN")
    container(name, containerId=victim, exitStatus=137)
    assert f"Killing application {identity}" in yarn("application", f"-kill {identity}")
    status(f"yapp/{name}", state="KILLED", containers={"running": 0})
