"""A site with the web port, the metrics and a real log server."""

import base64
import contextlib
import socket
import subprocess
import sys
from pathlib import Path

import requests
from prometheus_client.parser import text_string_to_metric_families

from kubeyarn.hadoop.security import tokens
from tests.harness.hadoop_site import HadoopSite
from tests.harness.ports import free_port
from tests.harness.waiting import until

KUBEYARN = str(Path(sys.executable).with_name("kubeyarn"))


def call(method, url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, url, **{"timeout": 60, "allow_redirects": False} | options)


def listens(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextlib.contextmanager
def log_server(port, store, key, megabytes=100, file_megabytes=10, days=7, tls=None, history=None, **options):
    flags = {"address": "127.0.0.1", "port": port, "store": store, "key": key, "days": days}
    flags |= {"megabytes": megabytes, "file-megabytes": file_megabytes} | ({"tls": tls} if tls else {})
    flags |= {"history-folder": history} if history else {}
    command = [sys.executable, "-m", "kubeyarn.logs", *(f"--{name}={value}" for name, value in flags.items())]
    with subprocess.Popen(command, **options) as process:
        try:
            until(lambda: listens(port), "the log server")
            yield process
        finally:
            process.kill()


class User:
    """A service account with a token from `kubeyarn env`, which calls the web port."""

    def __init__(self, site, name, *verbs):
        self.site, self.name, self.environment = site, site.user_name(name), site.environment(name, *verbs)
        self.kubeconfig = site.folder / f"{name}.kubeconfig"
        credentials = tokens.Credentials.parse(Path(self.environment["HADOOP_TOKEN_FILE_LOCATION"]).read_bytes())
        self.token = tokens.to_text(credentials.find(tokens.CLIENT_KIND))

    def call(self, method, path, headers=None, **options):
        return self.site.call(
            method, path, headers={"Authorization": f"Bearer {self.token}"} | (headers or {}), **options
        )

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def browse(self, path, method="GET", headers=None, **options):
        headers = {"Accept": "text/html", "Cookie": f"kubeyarn={self.token}"} | (headers or {})
        return self.site.call(method, path, headers=headers, **options)

    def logs(self, application):
        """What the store has, by the container's number and the file's name."""
        base = f"/ws/v1/kubeyarn/apps/{application}/logs"
        kept = [each for each in self.get(base).json().get("files", ()) if each["size"] >= 0]
        return {
            (int(each["containerId"][-6:]), each["name"]): self.get(
                f"{base}/{each['containerId']}/{each['name']}"
            ).content
            for each in kept
        }


class WebSite(HadoopSite):
    def __init__(self, plane, folder):
        self.web_port, self.metrics_port, self.log_port = free_port(), free_port(), free_port()
        self.url, self.store = f"http://127.0.0.1:{self.web_port}", folder / "log-store"
        self.authority = True
        super().__init__(plane, folder)

    def operator_flags(self):
        own = (
            f"--port={self.web_port}",
            f"--metrics-port={self.metrics_port}",
            f"--log-server=127.0.0.1:{self.log_port}",
        )
        return [*super().operator_flags(), *own]

    def start_with_tls(self, folder):
        self.url, self.authority = self.url.replace("http", "https"), str(folder / "ca.crt")
        self.operator.start(f"--tls={folder}")

    def keeping_logs(self, **limits):
        secret = self.api.within(self.home).get("Secret", "kubeyarn-logs")
        (key := self.folder / "log-key").write_bytes(base64.b64decode(secret["data"]["key"]))
        return log_server(self.log_port, self.store, key, **limits)

    def call(self, method, path, **options):
        return call(method, self.url + path, verify=self.authority, **options)

    def scrape(self):
        return call("GET", f"http://127.0.0.1:{self.metrics_port}/metrics").text

    def api_writes(self):
        [family] = (
            each for each in text_string_to_metric_families(self.scrape()) if each.name == "kubeyarn_api_writes"
        )
        return {each.labels["resource"]: each.value for each in family.samples}

    def metrics(self):
        """By name and then label values. Without what depends on timing: histograms' buckets, and gathered writes."""
        samples = (each for family in text_string_to_metric_families(self.scrape()) for each in family.samples)
        return {
            (each.name.removeprefix("kubeyarn_"), *(each.labels[name] for name in sorted(each.labels))): each.value
            for each in samples
            if each.name.startswith("kubeyarn_") and not each.name.endswith(("_bucket", "_sum", "api_writes_total"))
        }

    def command(self, *arguments, user=None):
        """As the administrator, whose way to the API server has pods' logs, or else as this user."""
        kubeconfig = (user or self).kubeconfig
        variables = {"KUBECONFIG": str(kubeconfig), "KUBEYARN_URL": self.url, "KUBEYARN_HOME_NAMESPACE": self.home}
        options = {"env": variables, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([KUBEYARN, "-n", self.name, *map(str, arguments)], **options)

    def kubeyarn(self, *arguments, code=0, **options):
        out, errors = (process := self.command(*arguments, **options)).communicate(timeout=60)
        assert process.returncode == code and "Traceback" not in errors, out + errors
        return out, errors
