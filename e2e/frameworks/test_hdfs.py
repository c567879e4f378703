"""Local resources from a real HDFS and a real S3 server."""

import json

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import container, kubectl, logs
from tests.harness.waiting import says

pytestmark = pytest.mark.long

SUBMIT = f"""
import asyncio, json, sys
from kubeyarn.client import *
command, resources = json.loads(sys.argv[1])
launch = Launch(command, resources={{link: LocalResource(url, -1, *rest) for link, (url, *rest) in resources.items()}})
print(asyncio.run(YarnClient().submit(Submission("fetch", launch, queue="{estate.QUEUE}", max_attempts=1))))
"""
# Larger than the agent's memory.
MAKE = "mkdir -p tree/inner; seq 3 >tree/inner/small; python3 -m zipfile -c pack.zip tree; seq 25000000 >large"
SHOW = "md5sum <large; cat pack/tree/inner/small folder/inner/small"


def master(shell, command, **resources):
    identity = shell.run(f"python3 - '{json.dumps([command, resources])}'", stdin=SUBMIT).stdout.strip()
    return container(identity.replace("_", "-"), state="COMPLETE")


def check(shell, base, times):
    def resource(name, kind="FILE"):
        return [f"{base}/{name}", times[name], kind]

    ended = master(shell, SHOW, large=resource("large"), pack=resource("pack.zip", "ARCHIVE"), folder=resource("tree"))
    assert ended["exitStatus"] == 0, ended["diagnostics"]
    assert logs(ended["pod"]) == shell.run(f"md5sum <{shell.folder}/large").stdout + "1\n2\n3\n" * 2

    for url, time, words in ((f"{base}/large", 1, "it changed on its file system"), (f"{base}/none", 1, "NotFound")):
        ended = master(shell, "true", wrong=[url, time])
        assert ended["exitStatus"] == -1000 and says(url, "'wrong'", words)(ended["diagnostics"]), ended


def test_hdfs_files_archives_and_folders_come_through_an_ha_nameservice(shell, hdfs):
    folder, names = shell.folder, ("large", "pack.zip", "tree")
    stats = shell.run(f"""
        cd {folder}; {MAKE}; dfs -mkdir -p {folder}; dfs -put {" ".join(names)} {folder}
        dfs -chmod 700 {folder}; dfs -stat '%n %Y' '{folder}/*'
    """).stdout
    times = {name: int(time) for name, time in map(str.split, stats.splitlines())}
    check(shell, f"hdfs://{estate.NAMESERVICE}{folder}", times)

    direct = master(shell, "true", pack=[f"hdfs://hdfs.default.svc:8021{folder}/pack.zip", times["pack.zip"]])
    with_port = master(shell, "true", pack=[f"hdfs://{estate.NAMESERVICE}:8020{folder}/pack.zip", times["pack.zip"]])
    assert (direct["exitStatus"], with_port["exitStatus"]) == (0, 0)
    shell.run(f"HADOOP_USER_NAME=kubeyarn dfs -chown other {folder}")
    denied = master(shell, "true", pack=[f"hdfs://{estate.NAMESERVICE}{folder}/pack.zip", times["pack.zip"]])
    assert "Permission denied: user=gateway" in denied["diagnostics"]


def test_hdfs_calls_a_dead_datanode_once_for_a_block_and_reads_another_replica(shell, hdfs):
    path = f"{shell.folder}/large"
    time = shell.run(f"""
        seq 5000000 >{path}; dfs -mkdir -p {shell.folder}; dfs -put {path} {path}
        dfs -setrep -w 2 {path} >&2; dfs -stat %Y {path}
    """).stdout
    kubectl("exec", "hdfs", "--", "touch", "/tmp/dead")
    ended = master(shell, "md5sum <large", large=[f"hdfs://{estate.NAMESERVICE}{path}", int(time)])
    calls = kubectl("exec", "hdfs", "--", "sh", "-c", "cat /tmp/dead; rm /tmp/dead").stdout.split()
    assert (ended["exitStatus"], len(calls)) == (0, 1), ended["diagnostics"]
    assert logs(ended["pod"]) == shell.run(f"md5sum <{path}").stdout


UPLOAD = f"""
import json, obstore.store, pathlib
store = obstore.store.S3Store("files", endpoint="http://minio.default.svc:9000", access_key_id="{estate.S3_KEY}",
                              client_options={{"allow_http": True}})
for name in ("large", "pack.zip", "tree/inner/small"):
    store.put(name, pathlib.Path(name))
print(json.dumps({{name: int(store.head(name)["last_modified"].timestamp() * 1000) for name in ("large", "pack.zip")}}))
"""


def test_s3a_gives_the_same_as_hdfs(shell):
    estate.install("minio")
    with estate.minio():
        times = json.loads(shell.run(f"cd {shell.folder}; {MAKE}; python3 -", stdin=UPLOAD).stdout)
        check(shell, "s3a://files", times | {"tree": 0})
