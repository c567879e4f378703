"""What is left of a deleted application after a restart of everything, on each of the two databases."""

import csv
import secrets
from pathlib import Path

import pytest

from tests.harness.checkout import tool
from tests.harness.kind import estate
from tests.harness.kind.kubectl import (
    HOME,
    cluster,
    kubectl,
    kubeyarn,
    leftovers,
    status,
    submit,
    user_without_rights,
    wait,
)
from tests.harness.manifests import group, queue

POSTGRES = """
export PATH=/shared/opt/postgres/bin:$PATH PGDATA=$FOLDER/data
if [ ! -e $PGDATA ]; then
  initdb --auth=scram-sha-256 --encoding=UTF8 --no-sync --pwfile=<(echo $PASSWORD)
  echo 'host all all all scram-sha-256' >>$PGDATA/pg_hba.conf
fi
exec postgres -h $POD_IP -k ''
"""


@pytest.fixture
def embedded():
    """Like `postgresql`, it gives a function that restarts the database. This one restarts with the log server."""
    return lambda: None


@pytest.fixture
def postgresql(shell):
    estate.install("postgres")
    password = secrets.token_hex(8)
    env = [{"name": "FOLDER", "value": shell.folder}, {"name": "PASSWORD", "value": password}]
    spec = estate.pod_spec("hadoop", "/conf", command=["bash", "-ec", POSTGRES], env=env)
    prefix = Path(tool("postgres")).parents[1]
    # This build looks for its files where it was installed, so they are mounted there too.
    spec["volumes"].append({"name": "top", "emptyDir": {}})
    spec["containers"][0]["volumeMounts"] += [
        {"name": "top", "mountPath": str(prefix.parents[-2])},
        {"name": "shared", "mountPath": str(prefix), "subPath": "opt/postgres"},
    ]
    pod, service = estate.server("postgres", spec, 5432)
    uri = f"postgresql://kubeyarn:{password}@postgres.default.svc/postgres"

    def restart():
        kubectl("delete", "pod", "postgres")
        estate.apply(pod)

    with estate.standing("postgres", pod, service):
        try:
            kubectl(*HOME, "create", "secret", "generic", "history", f"--from-literal=uri={uri}")
            cluster("install", "--set", "history.databaseSecret=history")
            yield restart
            count = shell.run(f"/shared/opt/postgres/bin/psql -Atc 'select count(*) from applications' {uri}").stdout
            assert count == "1\n"
        finally:
            cluster("install")
            kubectl(*HOME, "delete", "secret", "history")


@pytest.mark.long
@pytest.mark.parametrize("database", ["embedded", "postgresql"])
def test_history_has_a_deleted_applications_cause_logs_and_usage_and_a_stranger_finds_none(
    request, database, temporary, tmp_path
):
    restart_database, name = request.getfixturevalue(database), f"friday-{secrets.token_hex(4)}"
    temporary(queue(name))
    submit(name, queue=name, groups=[group("sh", "-c", "sleep 1; echo the disk is on fire; exit 3")])
    ended = status(f"yapp/{name}", finalStatus="FAILED", resourceSeconds=bool)
    kubectl("delete", "yapp", name)
    wait(lambda: not leftovers() and "fire" in kubeyarn("logs", ended["applicationId"], check=False).stdout)

    restart_database()
    kubectl(*HOME, "delete", "pod", "-l", "app.kubernetes.io/component in (operator, logs)")
    kubectl(*HOME, "rollout", "status", "deployment", "--timeout=3m")
    why = wait(lambda: kubeyarn("why", name, check=False).stdout)
    assert "ended as FAILED" in why and "the disk is on fire" in why and "ended with 3 on kubeyarn-worker" in why
    assert kubeyarn("logs", name).stdout == "the disk is on fire\n"
    assert ended["applicationId"] in kubeyarn("apps", "--since=1h", "--state=failed", f"--queue={name}").stdout
    usage = {
        row["queue"]: row for row in csv.DictReader(kubeyarn("usage", "--by=queue", "-o", "csv").stdout.splitlines())
    }
    assert int(usage[name]["memory_mib_seconds"]) == ended["resourceSeconds"]["memory"]

    stranger = f"--kubeconfig={user_without_rights(temporary, tmp_path)}"
    for command in ("why", "status", "logs"):
        for target in (name, ended["applicationId"]):
            refused = kubeyarn(command, target, stranger, check=False)
            assert (refused.returncode, refused.stdout) == (1, "") and "fire" not in refused.stderr
    assert kubeyarn("apps", "--past", "-A", f"--queue={name}", stranger).stdout == ""
    assert kubeyarn("usage", "-o", "csv", stranger).stdout.splitlines() == ["user,memory_mib_seconds,vcore_seconds"]
