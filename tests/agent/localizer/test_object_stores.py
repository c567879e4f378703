"""Local resources and logs in each kind of object store, against emulators on loopback."""

import base64
import contextlib
import json
import os
import subprocess
import sys
from email.utils import formatdate
from hmac import digest

import obstore.store
import pytest
import requests

from kubeyarn.client import LocalResource
from kubeyarn.core.records import logs
from kubeyarn.hadoop.conf import site_files
from kubeyarn.hadoop.proto.own_pb2 import Fetches
from tests.harness.checkout import tool
from tests.harness.ports import free_port
from tests.harness.waiting import until
from tests.harness.web_site import call, listens, log_server

pytestmark = pytest.mark.long

SECRET = base64.b64encode(b"made for this test only").decode()
# No client may look for a cloud's metadata server.
BARE = {"PATH": os.environ["PATH"], "AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"}
HTTP = {"client_options": {"allow_http": True}}


class Emulator:
    """`settings` are Hadoop's for this store, `variables` are the log server's."""

    def __init__(self, stack, folder):
        self.port, self.stack, self.folder = free_port(), stack, folder
        self.address = f"127.0.0.1:{self.port}"

    def start(self, *command, **variables):
        process = self.stack.enter_context(subprocess.Popen(command, env=BARE | variables, cwd=self.folder))
        self.stack.callback(process.kill)
        until(lambda: listens(self.port))

    def s3(self):
        """Its region is not us-east-1, and it refuses a request that is signed for another."""
        (self.folder / "data/files").mkdir(parents=True)
        variables = {"MINIO_ROOT_USER": "user", "MINIO_ROOT_PASSWORD": SECRET, "MINIO_REGION": "eu-west-2"}
        variables |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": str(self.folder)}
        self.start(tool("minio"), "server", "--quiet", "--address", self.address, "data", **variables)
        until(lambda: requests.get(f"http://{self.address}/minio/health/cluster", timeout=5).ok)
        self.url = "s3://files"
        own = {"access_key_id": "user", "secret_access_key": SECRET, "endpoint": f"http://{self.address}"}
        self.objects = obstore.store.S3Store("files", region="eu-west-2", **own, **HTTP)
        self.variables = {f"AWS_{name.upper()}": value for name, value in own.items()} | {"AWS_ALLOW_HTTP": "true"}
        settings = {
            "endpoint": own["endpoint"],
            "path.style.access": "true",
            "access.key": "user",
            "secret.key": SECRET,
        }
        self.settings = {f"fs.s3a.{name}": value for name, value in settings.items()}

    def gs(self):
        (self.folder / "data/files").mkdir(parents=True)
        flags = (
            "-scheme=http",
            "-host=127.0.0.1",
            f"-port={self.port}",
            f"-public-host={self.address}",
            "-log-level=error",
        )
        self.start(tool("fake-gcs-server"), *flags, "-backend=memory", "-data=data")
        (self.folder / "conf/key.json").write_text(key := self._google_key())
        self.url, self.objects = "gs://files", obstore.store.GCSStore("files", service_account_key=key, **HTTP)
        self.settings = {"fs.gs.auth.service.account.json.keyfile": "/conf/key.json"}

    def gs_for_writing(self):
        """fake-gcs-server takes no uploads by Google's XML API. MinIO does, since that API is a copy of S3's."""
        self.s3()
        everyone = {"Effect": "Allow", "Principal": "*", "Action": "s3:*", "Resource": "arn:aws:s3:::files*"}
        policy = json.dumps({"Version": "2012-10-17", "Statement": [everyone]})
        signing = (
            "--aws-sigv4",
            "aws:amz:eu-west-2:s3",
            "--user",
            f"user:{SECRET}",
            "-H",
            "x-amz-content-sha256: UNSIGNED-PAYLOAD",
        )
        subprocess.run(
            ["curl", "-fsS", *signing, "-XPUT", "-d", policy, f"http://{self.address}/files?policy="], check=True
        )
        self.url = "gs://files"
        self.variables = {"GOOGLE_SERVICE_ACCOUNT_KEY": self._google_key(), "GOOGLE_ALLOW_HTTP": "true"}

    def _google_key(self):
        key = {"private_key": "", "private_key_id": "", "client_email": "", "disable_oauth": True}
        return json.dumps(key | {"gcs_base_url": f"http://{self.address}"})

    def put(self, key, content):
        if self.url.startswith("gs"):
            upload = f"http://{self.address}/upload/storage/v1/b/files/o"
            requests.post(upload, content, params={"uploadType": "media", "name": key}, timeout=30).raise_for_status()
        else:
            self.objects.put(key, content)

    def abfs(self):
        flags = (
            "--blobHost=127.0.0.1",
            f"--blobPort={self.port}",
            "--inMemoryPersistence",
            "--disableTelemetry",
            "--silent",
        )
        self.start(tool("node"), tool("azurite"), *flags, "--skipApiVersionCheck", AZURITE_ACCOUNTS=f"account:{SECRET}")
        endpoint = f"http://{self.address}/account"
        headers = {"x-ms-date": formatdate(usegmt=True), "x-ms-version": "2021-08-06"}
        signed = "PUT" + "\n" * 12 + "".join(f"{name}:{value}\n" for name, value in headers.items())
        signature = digest(
            base64.b64decode(SECRET), f"{signed}/account/account/files\nrestype:container".encode(), "sha256"
        )
        headers["Authorization"] = f"SharedKey account:{base64.b64encode(signature).decode()}"
        requests.put(f"{endpoint}/files?restype=container", headers=headers, timeout=30).raise_for_status()
        self.url = "abfs://files@account.dfs.core.windows.net"
        self.objects = obstore.store.AzureStore(
            "files", account_name="account", account_key=SECRET, endpoint=endpoint, **HTTP
        )
        self.variables = {
            "AZURE_STORAGE_ACCOUNT_KEY": SECRET,
            "AZURE_STORAGE_ENDPOINT": endpoint,
            "AZURE_ALLOW_HTTP": "true",
        }
        settings = {"account.key.account.dfs.core.windows.net": SECRET, "abfs.endpoint": self.address}
        self.settings = {
            f"fs.azure.{name}": value for name, value in (settings | {"always.use.https": "false"}).items()
        }

    def fetch(self, path, target, timestamp=0):
        """Gives what the localizer's process printed, which is nothing if all went well."""
        site_files.write(self.folder / "conf/core-site.xml", self.settings)
        resource = LocalResource(f"{self.url}/{path}", 0, timestamp).to_message()
        fetches = Fetches(fetches=[Fetches.Fetch(resource=resource, link="it", target=str(target))])
        command = [sys.executable, "-m", "kubeyarn.agent.localizer.fetch", self.folder, "/conf"]
        return subprocess.run(command, input=fetches.SerializeToString(), capture_output=True, env=BARE).stderr.decode()


@pytest.fixture
def store(request, tmp_path_factory):
    (folder := tmp_path_factory.mktemp(request.param).resolve()).joinpath("conf").mkdir()
    with contextlib.ExitStack() as stack:
        getattr(emulator := Emulator(stack, folder), request.param)()
        yield emulator


@pytest.mark.parametrize("store", ["s3", "gs", "abfs"], indirect=True)
def test_an_object_store_gives_files_and_folders_and_notices_a_change(store, tmp_path):
    for key in ("job/a b é.txt", "job/lib/inner.jar"):
        store.put(key, key.encode())
    changed_at = int(store.objects.head("job/a b é.txt")["last_modified"].timestamp()) * 1000
    reported = changed_at + (123 if store.url.startswith("gs") else 0)
    assert store.fetch("job/a b é.txt", tmp_path / "1/file", reported) == ""
    assert (tmp_path / "1/file").read_text() == "job/a b é.txt"
    assert store.fetch("job", tmp_path / "2/job") == ""
    assert (tmp_path / "2/job/lib/inner.jar").read_text() == "job/lib/inner.jar"
    assert "it changed on its file system" in store.fetch("job/a b é.txt", tmp_path / "3/file", changed_at - 5000)
    missing = store.fetch("job/none", tmp_path / "4/file")
    assert f"{store.url}/job/none could not be fetched" in missing and SECRET not in missing


@pytest.mark.parametrize("store", ["s3", "gs_for_writing", "abfs"], indirect=True)
def test_an_object_store_keeps_logs_across_a_restart_of_the_log_server(store, tmp_path):
    (key := tmp_path / "key").write_bytes(b"key")
    port, headers = free_port(), {"Authorization": f"Bearer {logs.upload_token(b'key', '')}"}
    url = f"http://127.0.0.1:{port}/logs/application_1_0001/0a-1/container_1_0001_01_000001/node-a/console"
    for offset, piece in ((0, b"first "), (6, b"second")):
        place = store.url.replace("abfs:", "abfss:") + "/logs"
        with log_server(port, place, key, history=tmp_path / "history", env=BARE | store.variables):
            call("PATCH", url, data=piece, headers=headers | {logs.OFFSET: str(offset)}).raise_for_status()
            kept = call("GET", url, headers=headers).content
    assert kept == b"first second"
    assert store.objects.list("logs/v1").collect()
