"""A real KDC on loopback with keys made for this run, and a site whose operator takes its tickets."""

import asyncio
import contextlib
import itertools
import os
import secrets
import subprocess
from dataclasses import replace
from pathlib import Path
from unittest import mock

from e2e.conformance.target import Target
from kubeyarn.client import Configuration, YarnClient
from kubeyarn.hadoop.ipc.login import Kerberos
from kubeyarn.hadoop.kerberos import Initiator
from tests.harness.checkout import tool
from tests.harness.hadoop_site import RBAC
from tests.harness.ports import free_port
from tests.harness.waiting import until
from tests.harness.web_site import WebSite, listens

REALM = "KUBEYARN.TEST"
_hosts = itertools.count()


def krb5_conf(kdc):
    """No name is looked up in DNS, and only TCP is used."""
    return f"""[libdefaults]
  default_realm = {REALM}
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_canonicalize_hostname = false
  rdns = false
  udp_preference_limit = 1
[realms]
  {REALM} = {{
    kdc = {kdc}
  }}
"""


class Realm:
    """Its database is in `folder`. The KDC's own configuration has relative paths, so the folder can be moved."""

    def __init__(self, folder, port=None):
        self.folder, self.port, self._tools = folder, port or free_port(), Path(tool("kinit")).parents[1]
        self.conf = folder / "krb5.conf"
        self.conf.write_text(krb5_conf(f"127.0.0.1:{self.port}"))
        (folder / "kdc.conf").write_text(
            f'[kdcdefaults]\n  kdc_listen = ""\n  kdc_tcp_listen = 127.0.0.1:{self.port}\n'
            f"[realms]\n  {REALM} = {{\n    database_name = principals\n    key_stash_file = stash\n  }}\n"
            "[logging]\n  default = FILE:kdc.log\n"
        )
        self.variables = {"KRB5_CONFIG": str(self.conf), "KRB5RCACHEDIR": str(folder)}
        self.java_variables = self.variables | {"JAVA_TOOL_OPTIONS": f"-Djava.security.krb5.conf={self.conf}"}
        self._administering = self.variables | {"KRB5_KDC_PROFILE": str(folder / "kdc.conf")}
        self._run("sbin/kdb5_util", "create", "-s", "-P", secrets.token_hex())

    def _run(self, program, *arguments):
        command = [self._tools / program, *arguments]
        done = subprocess.run(
            command, cwd=self.folder, env=self._administering, capture_output=True, text=True, check=False
        )
        assert not done.returncode, done.stdout + done.stderr
        return done.stdout

    @contextlib.contextmanager
    def running(self):
        """This process is one of the realm's clients meanwhile."""
        command = [self._tools / "sbin/krb5kdc", "-n"]
        with subprocess.Popen(command, cwd=self.folder, env=self._administering) as kdc:
            try:
                until(lambda: listens(self.port), "the KDC")
                with mock.patch.dict(os.environ, self.variables):
                    yield self
            finally:
                kdc.kill()

    def keytab(self, *names, path=None):
        """Gives a keytab with the keys of these principals, which are added if need be."""
        path = path or self.folder / f"{'+'.join(names).replace('/', '_')}.keytab"
        known = self._run("sbin/kadmin.local", "listprincs").split() if not path.exists() else None
        for name in names if known is not None else ():
            if f"{name}@{REALM}" not in known:
                self._run("sbin/kadmin.local", "addprinc", "-randkey", name)
            self._run("sbin/kadmin.local", "ktadd", "-norandkey", "-k", path, name)
        return path

    def change_key(self, name):
        self._run("sbin/kadmin.local", "cpw", "-randkey", name)

    def initiator(self, name):
        return Initiator(f"{name}@{REALM}", self.keytab(name))

    def kinit(self, name):
        """Gives the variables with which a program finds this principal's new ticket."""
        cache = self.folder / f"tickets-{secrets.token_hex(4)}"
        self._run("bin/kinit", "-c", cache, "-kt", self.keytab(name), name)
        return self.java_variables | {"KRB5CCNAME": f"FILE:{cache}"}


class KerberosSite(WebSite):
    """Alice and Bob are analysts, who may submit. Oozie may act for Alice. Eve has a ticket and no rights."""

    def __init__(self, plane, folder, realm):
        super().__init__(plane, folder)
        # Each site has a principal of its own, so that a test may change its key.
        self.realm, self.service = realm, f"rm/host-{next(_hosts)}"
        self.principal = f"{self.service}@{REALM}"
        self.keytab = realm.keytab(self.service, "HTTP/localhost", path=folder / "keytab")
        self.operator.variables |= realm.variables
        self.operator.settings["kerberos"] = self.settings = {
            "principal": self.principal,
            "keytab": str(self.keytab),
            "groups": {"analysts": ["alice", "bob"]},
            "proxyUsers": [{"name": "oozie", "users": ["alice"]}],
        }

    def operator_flags(self):
        return [*super().operator_flags(), "--rpc-host=localhost"]

    @contextlib.contextmanager
    def open(self):
        with super().open():
            rule = {"apiGroups": ["kubeyarn.io"], "resources": ["yarnapplications"], "verbs": ["create"]}
            metadata, base = {"name": "analysts"}, f"{RBAC}/namespaces/{self.name}"
            self.api.call("POST", f"{base}/roles", json={"metadata": metadata, "rules": [rule]})
            binding = {"roleRef": {"kind": "Role", **metadata}, "subjects": [{"kind": "Group", **metadata}]}
            self.api.call("POST", f"{base}/rolebindings", json={"metadata": metadata, **binding})
            yield self

    def configuration(self, **fields):
        addresses = (("127.0.0.1", self.ports[name]) for name in ("client", "scheduler"))
        return replace(Configuration(*addresses, patience=0, principal=self.principal), **fields)

    def as_principal(self, name, acts_for=None, **fields):
        yarn = YarnClient(self.configuration(**fields))
        yarn.channel.caller = Kerberos(self.realm.initiator(name), self.principal, acts_for)
        return yarn

    @contextlib.asynccontextmanager
    async def targeting_as(self, name, acts_for=None):
        async with self.as_principal(name, acts_for, patience=30) as yarn, self.as_principal("eve") as eve:
            restart = lambda _: asyncio.to_thread(self.operator.restart)  # noqa: E731
            target = Target(yarn, eve, "kerberos:eve", self.name, self.shared, self.kubelet.node, restart, None, None)
            yield target
            for channel in target.channels:
                channel.close()

    def shared_configuration(self, *flags):
        """The variables for the folder that an administrator hands to all users."""
        kubeconfig = self.folder / "admin.kubeconfig"
        written = self.run_env(kubeconfig if kubeconfig.exists() else self.user("admin"), "--kerberos", *flags)
        return self.exported(written)

    async def negotiating(self, name):
        return {"Authorization": await self.realm.initiator(name).negotiate("localhost")}
