"""A real HDFS with Kerberos, `privacy` and a KMS. Its tokens expire within seconds unless they are renewed."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from kubeyarn.hadoop.conf import site_files
from tests.harness.checkout import ROOT, jars_of, tool
from tests.harness.java import java
from tests.harness.kerberos import REALM
from tests.harness.kind.estate import FAILOVER, LOG4J, NAMESERVICE, QUICK
from tests.harness.ports import free_port
from tests.harness.waiting import until

START = ROOT / "e2e/jobs/kerberos/start-hdfs.sh"


class SecureHdfs:
    """Clients reach it as `host`. With several NameNodes it has a nameservice. `port` gives each daemon its ports."""

    def __init__(self, realm, host, namenodes, renew_seconds, port=free_port):
        self.realm, self.host, self.renew_seconds = realm, host, renew_seconds
        self.namenodes = {name: port() for name in namenodes}
        self.datanode, self.kms_port = port(), port()
        self._web_ports = {name: port() for name in namenodes}
        self.kms = f"kms://http@{host}:{self.kms_port}/kms"
        self.is_ha = len(namenodes) > 1
        self.url = f"hdfs://{NAMESERVICE}" if self.is_ha else f"hdfs://{host}:{self.namenodes[namenodes[0]]}"

    @property
    def settings(self):
        """What the operator needs in settings.kerberos to renew its tokens."""
        hdfs = {"nameNodes": [f"{self.host}:{port}" for port in self.namenodes.values()]}
        hdfs |= {"principal": f"nn/_HOST@{REALM}"} | ({"nameservice": NAMESERVICE} if self.is_ha else {})
        return {"hdfs": [hdfs], "kms": [self.kms]}

    def client_files(self, host=None):
        core = {
            "fs.defaultFS": self.url,
            "hadoop.security.authentication": "kerberos",
            "hadoop.rpc.protection": "privacy",
        }
        hdfs = {
            "dfs.namenode.kerberos.principal": f"nn/{self.host}@{REALM}",
            "dfs.data.transfer.protection": "privacy",
            "dfs.encrypt.data.transfer.cipher.suites": "AES/CTR/NoPadding",
            "dfs.client.use.datanode.hostname": "true",
            "dfs.replication": "1",
        }
        if self.is_ha:
            hdfs |= {
                "dfs.nameservices": NAMESERVICE,
                f"dfs.ha.namenodes.{NAMESERVICE}": ",".join(self.namenodes),
                f"dfs.client.failover.proxy.provider.{NAMESERVICE}": FAILOVER,
            }
            for name, port in self.namenodes.items():
                hdfs[f"dfs.namenode.rpc-address.{NAMESERVICE}.{name}"] = f"{host or self.host}:{port}"
        # Only the NameNode tells clients of the KMS, as is usual.
        return {"core-site.xml": core, "hdfs-site.xml": hdfs}

    def write_daemons_files(self, folder):
        """The paths in them are relative, so the folder can be moved."""
        files, keytab, web = self.client_files("127.0.0.1"), "hdfs.keytab", f"HTTP/{self.host}@{REALM}"
        self.realm.keytab("hdfs", f"nn/{self.host}", f"HTTP/{self.host}", path=folder / keytab)
        files["core-site.xml"] |= {
            "hadoop.security.key.provider.path": self.kms,
            "hadoop.security.auth_to_local": "RULE:[2:$1](nn)s/.*/hdfs/ DEFAULT",
            "hadoop.user.group.static.mapping.overrides": "hdfs=supergroup",
            "hadoop.security.group.mapping": "org.apache.hadoop.security.NullGroupsMapping",
        }
        suffix = (lambda name: f".{NAMESERVICE}.{name}") if self.is_ha else (lambda name: "")
        files["hdfs-site.xml"] |= {
            **{f"dfs.namenode.http-address{suffix(name)}": f"127.0.0.1:{at}" for name, at in self._web_ports.items()},
            **{f"dfs.datanode.{name}.address": "127.0.0.1:0" for name in ("http", "ipc")},
            **{f"dfs.{daemon}.keytab.file": keytab for daemon in ("namenode", "datanode")},
            **({"dfs.namenode.shared.edits.dir": "file://${user.dir}/edits"} if self.is_ha else {}),
            "dfs.datanode.kerberos.principal": f"nn/{self.host}@{REALM}",
            "dfs.web.authentication.kerberos.principal": web,
            "dfs.block.access.token.enable": "true",
            "ignore.secure.ports.for.testing": "true",
            "dfs.namenode.name.dir": "file://${user.dir}/${nn}",
            "dfs.namenode.rpc-bind-host": "127.0.0.1",
            "dfs.namenode.delegation.token.renew-interval": str(self.renew_seconds * 1000),
            "dfs.namenode.datanode.registration.ip-hostname-check": "false",
            "dfs.datanode.address": f"127.0.0.1:{self.datanode}",
            "dfs.datanode.data.dir": "${user.dir}/blocks",
            "dfs.datanode.hostname": self.host,
            "dfs.heartbeat.interval": "1",
        }
        signing_in = "hadoop.kms.authentication."
        files["kms-site.xml"] = {
            "hadoop.kms.http.host": "127.0.0.1",
            "hadoop.kms.http.port": str(self.kms_port),
            "hadoop.kms.key.provider.uri": "jceks://file@/${user.dir}/keys.jceks",
            signing_in + "type": "kerberos",
            signing_in + "kerberos.keytab": keytab,
            signing_in + "kerberos.principal": web,
            signing_in + "delegation-token.renew-interval.sec": str(self.renew_seconds),
        }
        rights = "MANAGEMENT", "GENERATE_EEK", "DECRYPT_EEK", "READ"
        files["kms-acls.xml"] = {f"default.key.acl.{each}": "*" for each in rights}
        write_files(folder, files)

    @contextlib.contextmanager
    def running(self, folder):
        """Runs the daemons on this machine. `conf` then has the clients' files."""
        self.write_daemons_files(folder)
        write_files(conf := folder / "clients", self.client_files())
        self.conf, self._log = conf, folder / "log"
        variables = self.realm.variables | {
            "JAVA_TOOL_OPTIONS": f"{self.realm.java_variables['JAVA_TOOL_OPTIONS']} {QUICK}",
            "JAVA_HOME": str(Path(tool("java")).resolve().parents[1]),
            "PATH": f"{Path(tool('kinit')).parent}:{os.environ['PATH']}",
        }
        command = ["bash", START, jars_of("hadoop"), jars_of("kms"), *self.namenodes]
        with (
            self._log.open("w") as log,
            subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log, process_group=0) as daemons,
        ):
            try:
                until(lambda: (folder / "ready").exists() or daemons.poll(), lambda: self.log[-6000:], patience=120)
                assert daemons.poll() is None, self.log[-6000:]
                yield self
            finally:
                os.killpg(daemons.pid, signal.SIGKILL)

    @property
    def log(self):
        return self._log.read_text()

    def run(self, user, program, *arguments, **options):
        environment = self.realm.kinit(user) | {"HADOOP_CONF_DIR": str(self.conf)}
        return java(program, *arguments, environment=environment, jars="hadoop", **options)


def write_files(folder, files):
    folder.mkdir(exist_ok=True)
    for name, properties in files.items():
        site_files.write(folder / name, properties)
    (folder / "log4j.properties").write_text(LOG4J)
