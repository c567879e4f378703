"""A Kerberized estate on kind, set up as docs/how-to/use-kerberos.md says: a KDC, secure HDFS, and users' machine."""

import base64
import contextlib
import json
import subprocess
from pathlib import Path

from tests.harness.certificates import write_certificate
from tests.harness.checkout import ROOT, tool
from tests.harness.kerberos import REALM, Realm, krb5_conf
from tests.harness.kind import estate
from tests.harness.kind.kubectl import HOME, apply, cluster, kubectl
from tests.harness.secure_hdfs import START, SecureHdfs, write_files

HOST, OPERATOR = "hdfs.default.svc", "kubeyarn.kubeyarn-system.svc"
SERVICE = f"rm/{OPERATOR}.cluster.local"
KDC_PORT, RENEW_SECONDS = 8800, 30
_STORE_PASSWORD = "test-only"


def secret(name, files, namespace="default"):
    data = {path.name: base64.b64encode(path.read_bytes()).decode() for path in files}
    body = estate.core("Secret", name, data=data)
    body["metadata"]["namespace"] = namespace
    return body


def _mount(spec, name, path, volume, **options):
    spec["containers"][0]["volumeMounts"].append({"name": name, "mountPath": path, **options})
    spec["volumes"].append({"name": name, **volume})


class Estate:
    """Alice is an analyst, who may submit. Eve only has a ticket."""

    def __init__(self, folder):
        self.folder, self.realm = folder, Realm(folder, KDC_PORT)
        ports = iter(range(8020, 8030))
        self.hdfs = SecureHdfs(self.realm, HOST, ["first", "second"], RENEW_SECONDS, lambda: next(ports))
        self.files = {name: dict(properties) for name, properties in estate.WITHOUT_JOB_HISTORY.items()}
        self.files |= self.hdfs.client_files()
        self.files["yarn-site.xml"]["yarn.resourcemanager.principal"] = f"yarn/_HOST@{REALM}"
        trust = {"location": "/keys/trusted.p12", "password": _STORE_PASSWORD, "type": "pkcs12"}
        self.files["ssl-client.xml"] = {f"ssl.client.truststore.{name}": value for name, value in trust.items()}

    @contextlib.contextmanager
    def running(self):
        estate.install("java", "hadoop", "kms", "krb5")
        kubectl("apply", "-f", "examples/spark/storage.yaml", "-f", "examples/spark/account.yaml")
        keytabs = [self.realm.keytab(name) for name in ("alice", "eve")]
        self.realm.keytab(SERVICE, f"HTTP/{OPERATOR}", f"HTTP/{OPERATOR}.cluster.local", path=self.folder / "keytab")
        with self._daemons(), self._chart(), self._edge(keytabs):
            yield self

    def _daemons(self):
        hdfs, folder = self.hdfs, self.folder
        hdfs.write_daemons_files(folder)
        scripts = START, START.with_name("start.sh"), ROOT / "e2e/jobs/hdfs/relay.py"
        names = "*.xml", "*.conf", "*.properties", "principals*", "stash", "hdfs.keytab"
        files = secret("hdfs", [*scripts, *(path for name in names for path in folder.glob(name))])
        ports = *hdfs.namenodes.values(), hdfs.datanode, hdfs.kms_port, KDC_PORT
        command = ["bash", "/files/start.sh", *map(str, ports)]
        spec = estate.pod_spec(
            "", "/files", command=command, env=[{"name": "JAVA_TOOL_OPTIONS", "value": estate.QUICK}]
        )
        spec["volumes"][-1] = {"name": "conf", "secret": {"secretName": "hdfs"}}
        spec["hostAliases"] = [{"ip": "127.0.0.1", "hostnames": [HOST]}]
        return estate.standing("hdfs", files, *estate.server("hdfs", spec, KDC_PORT))

    @contextlib.contextmanager
    def _chart(self):
        folder = self.folder
        write_certificate(folder / "tls", OPERATOR, OPERATOR.replace(".", "-logs.", 1))
        apply(secret("keytab", [folder / "keytab"], HOME[1]), secret("tls", (folder / "tls").iterdir(), HOME[1]))
        kerberos = {"principal": f"{SERVICE}@{REALM}", "groups": {"analysts": ["alice"]}, **self.hdfs.settings}
        values = {
            "kerberos": {"keytabSecret": "keytab", "krb5Conf": krb5_conf(f"{HOST}:{KDC_PORT}")},
            "tls": {"secret": "tls"},
            "settings": {"kerberos": kerberos, "hadoop": {"rpcProtection": ["privacy"]}},
        }
        (path := folder / "values.json").write_text(json.dumps(values))
        try:
            cluster("install", "--values", path)
            yield
        finally:
            print(kubectl(*HOME, "logs", "deployment/kubeyarn", "--tail=100", check=False).stdout)
            cluster("install")
            kubectl(*HOME, "delete", "secret", "keytab", "tls")

    def _edge(self, keytabs):
        """The users' machine has the shared configuration and their keytabs, but nothing from Kubernetes."""
        folder = self.folder
        write_files(folder / "old", self.files)
        cluster("exec", "kubeyarn", "env", "--kerberos", "--base", folder / "old", folder / "shared")
        keytool = [Path(tool("java")).resolve().with_name("keytool"), "-importcert", "-noprompt"]
        keytool += ["-file", folder / "tls/ca.crt", "-keystore", folder / "trusted.p12", "-storepass", _STORE_PASSWORD]
        subprocess.run(keytool, check=True, capture_output=True)
        variables = {"KRB5_CONFIG": "/etc/krb5.conf", "PATH": "$PATH:/shared/opt/krb5/bin"}
        exports = "".join(f"export {name}={value}\n" for name, value in variables.items())
        command = ["sh", "-ec", 'printf %s "$0" >/tmp/env; exec sleep infinity', exports]
        spec = estate.pod_spec("shared-conf", "/etc/hadoop/conf", command=command, workingDir="/tmp")
        _mount(spec, "krb5", "/etc/krb5.conf", {"configMap": {"name": "kubeyarn-krb5"}}, subPath="krb5.conf")
        _mount(spec, "keys", "/keys", {"secret": {"secretName": "keys"}})
        return estate.standing(
            "edge",
            estate.config_map("hadoop", self.files),
            estate.core(
                "ConfigMap", "shared-conf", data={at.name: at.read_text() for at in (folder / "shared").iterdir()}
            ),
            secret("keys", [*keytabs, folder / "trusted.p12"]),
            estate.queue(),
            estate.ANALYSTS,
            estate.pod("edge", spec | {"automountServiceAccountToken": False}),
        )
