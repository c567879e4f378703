"""What a team brings along from its YARN cluster: a configuration, storage, and a machine to submit from."""

import contextlib
import secrets
import subprocess
import tempfile
from pathlib import Path

import yaml

from kubeyarn.hadoop.conf import site_files
from tests.harness import manifests
from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import HOME, IMAGE, apply, get, kubectl, logs, wait
from tests.harness.kind.spark import SMALL, SPARK_3

# Two cores run the cluster and every JVM, so these skip what only pays off in a long job.
QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
JAVA_HOME, HADOOP, TEZ = "/shared/opt/java/lib/jvm", "/shared/opt/hadoop", "/shared/opt/tez"
QUEUE, NAMESERVICE, S3_KEY = "legacy", "warehouse", "test-only"
WEB = "kubeyarn.kubeyarn-system.svc:8088"
_RBAC = "rbac.authorization.k8s.io"
# e2e/values.yaml lets the gateway's service account act for `analyst`, in this group.
ANALYSTS = {
    "apiVersion": f"{_RBAC}/v1",
    "kind": "RoleBinding",
    "metadata": {"name": "analysts"},
    "roleRef": {"apiGroup": _RBAC, "kind": "Role", "name": "submitter"},
    "subjects": [{"apiGroup": _RBAC, "kind": "Group", "name": "analysts"}],
}
FIXTURE = {"kubeyarn.io/e2e": "fixture"}
LOG4J = """\
log4j.rootLogger=INFO,out
log4j.appender.out=org.apache.log4j.ConsoleAppender
log4j.appender.out.target=System.err
log4j.appender.out.layout=org.apache.log4j.TTCCLayout
"""
_SHARED = {"name": "shared", "persistentVolumeClaim": {"claimName": "shared"}}
FAILOVER = "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"


def hdfs_site(host):
    return {
        "dfs.nameservices": NAMESERVICE,
        f"dfs.ha.namenodes.{NAMESERVICE}": "first,second",
        f"dfs.namenode.rpc-address.{NAMESERVICE}.first": f"{host}:8020",
        f"dfs.namenode.rpc-address.{NAMESERVICE}.second": f"{host}:8021",
        f"dfs.client.failover.proxy.provider.{NAMESERVICE}": FAILOVER,
        "dfs.client.use.datanode.hostname": str(host != "127.0.0.1").lower(),
        "dfs.replication": "1",
    }


CONFIGURATION = {
    "core-site.xml": {
        "fs.defaultFS": f"hdfs://{NAMESERVICE}",
        "fs.s3a.endpoint": "http://minio.default.svc:9000",
        "fs.s3a.path.style.access": "true",
        "fs.s3a.access.key": S3_KEY,
        "fs.s3a.secret.key": "${env.AWS_SECRET_ACCESS_KEY}",
    },
    "hdfs-site.xml": hdfs_site("hdfs.default.svc"),
    # It still names the cluster that has been switched off.
    "yarn-site.xml": {
        "yarn.resourcemanager.ha.enabled": "true",
        "yarn.resourcemanager.ha.rm-ids": "rm1",
        "yarn.resourcemanager.hostname.rm1": "localhost",
        "yarn.application.classpath": f"$HADOOP_CONF_DIR,{HADOOP}/*",
    },
    "mapred-site.xml": {
        "mapreduce.framework.name": "yarn",
        "mapreduce.job.queuename": QUEUE,
        "mapreduce.application.classpath": f"{HADOOP}/*",
        "mapreduce.jobhistory.address": "mapreduce-history.default.svc:10020",
        "mapreduce.jobhistory.webapp.address": "mapreduce-history.default.svc:19888",
        "mapreduce.jobhistory.intermediate-done-dir": "/mr-history/tmp",
        "mapreduce.jobhistory.done-dir": "/mr-history/done",
        "mapreduce.job.reduce.slowstart.completedmaps": "1",
        "mapreduce.task.io.sort.mb": "4",
        "mapreduce.client.completion.pollinterval": "500",
        "yarn.app.mapreduce.am.resource.mb": "640",
        **{f"mapreduce.{task}.memory.mb": "512" for task in ("map", "reduce")},
        **{f"mapreduce.{task}.java.opts": f"-Xmx256m {QUICK}" for task in ("map", "reduce")},
        "yarn.app.mapreduce.am.command-opts": f"-Xmx384m {QUICK}",
    },
    "tez-site.xml": {
        "tez.queue.name": QUEUE,
        "tez.ignore.lib.uris": "true",
        "tez.use.cluster.hadoop-libs": "true",
        "tez.cluster.additional.classpath.prefix": f"$HADOOP_CONF_DIR:{HADOOP}/*:{TEZ}/*",
        "tez.runtime.io.sort.mb": "8",
        "tez.runtime.unordered.output.buffer.size-mb": "8",
        **{f"tez.{kind}.resource.memory.mb": "512" for kind in ("am", "task")},
        **{f"tez.{kind}.launch.cluster-default.cmd-opts": QUICK for kind in ("am", "task")},
        **{f"tez.{kind}.launch.cmd-opts": "-Xmx256m" for kind in ("am", "task")},
    },
}


# This keeps a client from waiting for a history server that is not there. Hadoop skips a value that is simply empty.
WITHOUT_JOB_HISTORY = {
    **CONFIGURATION,
    "mapred-site.xml": {
        name: value for name, value in CONFIGURATION["mapred-site.xml"].items() if "jobhistory" not in name
    }
    | {"mapreduce.jobhistory.address": "${env.UNSET:-}"},
}


def xml(properties):
    with tempfile.TemporaryDirectory() as folder:
        site_files.write(path := Path(folder, "file"), properties)
        return path.read_text()


def core(kind, name, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "labels": FIXTURE | {"app": name}}, **fields}


def config_map(name, files, **texts):
    data = {file: xml(properties) for file, properties in files.items()} | {"log4j.properties": LOG4J}
    return core("ConfigMap", name, data=data | texts)


def pod_spec(config_map, path, **main):
    variables = {"JAVA_HOME": JAVA_HOME, "HADOOP_CONF_DIR": path, "AWS_SECRET_ACCESS_KEY": S3_KEY}
    main["env"] = [*({"name": name, "value": value} for name, value in variables.items()), *main.get("env", ())]
    main["volumeMounts"] = [{"name": "shared", "mountPath": "/shared"}, {"name": "conf", "mountPath": path}]
    return {
        "containers": [{"name": "main", **main}],
        "volumes": [_SHARED, {"name": "conf", "configMap": {"name": config_map}}],
    }


def queue(name=QUEUE, **spec):
    template = {"spec": pod_spec("hadoop", "/etc/hadoop/conf")}
    return manifests.queue(name, maxMasterPercent=50, submissions={"podTemplate": template}, **spec)


def pod(name, spec):
    spec["containers"][0]["image"] = IMAGE
    return core("Pod", name, spec=spec | {"terminationGracePeriodSeconds": 1, "restartPolicy": "Never"})


def install(*programs):
    subprocess.run([ROOT / "e2e/opt", *programs], check=True)


def restart_operator():
    kubectl(*HOME, "delete", "pod", "-l", "app.kubernetes.io/component=operator")


def _is_ready(name):
    status = get("pod", name)["status"]
    assert status["phase"] not in ("Succeeded", "Failed"), logs(name)[-6000:]
    return any(each["ready"] for each in status.get("containerStatuses", ()))


@contextlib.contextmanager
def standing(name, *bodies):
    """`name` is the pod among them that must be ready."""
    try:
        apply(*bodies)
        wait(lambda: _is_ready(name), lambda: logs(name)[-6000:])
        yield
    finally:
        kubectl("delete", "yapp", "--all")
        kubectl("delete", "--ignore-not-found", *(f"{body['kind']}/{body['metadata']['name']}" for body in bodies))


def server(name, spec, port):
    spec["containers"][0]["readinessProbe"] = {"tcpSocket": {"port": port}, "periodSeconds": 1}
    spec["containers"][0]["env"].append({"name": "POD_IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}})
    return pod(name, spec), core("Service", name, spec={"selector": {"app": name}, "clusterIP": "None"})


def hdfs():
    anywhere = {f"dfs.datanode.{name}.address": "127.0.0.1:0" for name in ("http", "ipc")}
    daemons = hdfs_site("127.0.0.1") | anywhere
    daemons |= {
        f"dfs.namenode.http-address.{NAMESERVICE}.first": "127.0.0.1:9870",
        f"dfs.namenode.http-address.{NAMESERVICE}.second": "127.0.0.1:9871",
        "dfs.namenode.name.dir": "/tmp/${nn}",
        "dfs.namenode.shared.edits.dir": "file:///tmp/edits",
        "dfs.datanode.address": "127.0.0.1:${dn}",
        "dfs.datanode.data.dir": "/tmp/${dn}",
        "dfs.datanode.hostname": "hdfs.default.svc",
        "dfs.heartbeat.interval": "1",
    }
    proxy_users = {"hadoop.proxyuser.gateway.hosts": "*", "hadoop.proxyuser.gateway.users": "analyst"}
    files = {"core-site.xml": {"fs.defaultFS": f"hdfs://{NAMESERVICE}"} | proxy_users, "hdfs-site.xml": daemons}
    scripts = {path.name: path.read_text() for path in (ROOT / "e2e/jobs/hdfs").glob("*.*")}
    spec = pod_spec(
        "hdfs", "/hdfs", command=["bash", "/hdfs/start.sh"], env=[{"name": "JAVA_TOOL_OPTIONS", "value": QUICK}]
    )
    return standing("hdfs", config_map("hdfs", files, **scripts), *server("hdfs", spec, 9866))


@contextlib.contextmanager
def history_server(name, adapt=lambda spec: None):
    """Runs one of examples/history-servers. `adapt` may change its pod."""
    deployment, service = yaml.safe_load_all((ROOT / f"examples/history-servers/{name}.yaml").read_text())
    template, target = deployment["spec"]["template"], f"deployment/{name}-history"
    template["metadata"]["labels"] |= FIXTURE
    template["spec"]["terminationGracePeriodSeconds"] = 1
    adapt(template["spec"])
    try:
        apply(deployment, service)
        wait(lambda: get(target)["status"].get("readyReplicas"), lambda: logs(target)[-6000:])
        yield
    finally:
        kubectl("delete", target, f"service/{name}-history", "--cascade=foreground")


def job_history():
    """Runs it from its jars, in place of an image with Hadoop's scripts. It listens on loopback, behind a relay."""

    def adapt(spec):
        [main], relay = spec["containers"], (ROOT / "e2e/jobs/hdfs/relay.py").read_text()
        java = f'{JAVA_HOME}/bin/java {QUICK} -Xmx256m -cp "$HADOOP_CONF_DIR:{HADOOP}/*:/shared/opt/history/*"'
        script = f"""
            {java} org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer "${{@//$POD_IP/127.0.0.1}}" &
            until : </dev/tcp/127.0.0.1/10020; do sleep 0.5; done 2>/dev/null
            exec python3 -c "$0" "$POD_IP" 10020 19888
        """
        main |= {"image": IMAGE, "command": ["bash", "-c", script, relay]}
        main["env"][-1]["value"] = "kubeyarn"  # This user runs HDFS here.
        main["volumeMounts"].append({"name": "shared", "mountPath": "/shared"})
        spec["volumes"].append(_SHARED)

    kubectl("exec", "edge", "--", "bash", "-c", f"{Shell.PRELUDE} HADOOP_USER_NAME=kubeyarn dfs -mkdir -p /mr-history")
    return history_server("mapreduce", adapt)


def minio():
    variables = {
        "MINIO_ROOT_USER": S3_KEY,
        "MINIO_ROOT_PASSWORD": S3_KEY,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
    }
    script = 'mkdir -p /tmp/data/files && exec /shared/opt/minio/bin/minio server --address "$POD_IP:9000" /tmp/data'
    env = [{"name": name, "value": value} for name, value in variables.items()]
    return standing("minio", *server("minio", pod_spec("hadoop", "/conf", command=["sh", "-c", script], env=env), 9000))


def edge(configuration=CONFIGURATION):
    """A pod with the team's configuration, as the service account of examples/spark."""
    kubectl("apply", "-f", "examples/spark/storage.yaml", "-f", "examples/spark/account.yaml")
    command = ["sh", "-ec", "kubeyarn env conf --base /etc/hadoop/conf >part; mv part env; exec sleep infinity"]
    probe = {"exec": {"command": ["test", "-e", "/tmp/env"]}, "periodSeconds": 1}
    spec = pod_spec("hadoop", "/etc/hadoop/conf", command=command, readinessProbe=probe, workingDir="/tmp")
    bodies = config_map("hadoop", configuration), queue(), pod("edge", spec | {"serviceAccountName": "gateway"})
    return standing("edge", *bodies)


class Shell:
    """Commands in that pod, with a folder of the test's own on the shared volume."""

    PRELUDE = f"""
        set -euo pipefail; . /tmp/env
        hadoop() {{ $JAVA_HOME/bin/java {QUICK} -cp "$HADOOP_CONF_DIR:{HADOOP}/*" "$@"; }}
        dfs() {{ hadoop org.apache.hadoop.fs.FsShell "$@"; }}
    """

    def __init__(self, stack, log):
        self._stack, self._log = stack, log
        self.folder = f"/shared/job-{secrets.token_hex(4)}"
        self.run(f"mkdir -m 777 {self.folder}")
        stack.callback(self.run, f"rm -rf {self.folder}")

    def _command(self, script):
        return [
            ROOT / "e2e/cluster",
            "exec",
            "kubectl",
            "exec",
            "-i",
            "edge",
            "--",
            "bash",
            "-c",
            self.PRELUDE + script,
        ]

    def run(self, script, stdin="", check=True):
        result = subprocess.run(
            self._command(script), input=stdin, capture_output=True, text=True, timeout=600, check=False
        )
        assert not check or result.returncode == 0, result.stdout[-3000:] + result.stderr[-6000:]
        return result

    def start(self, script):
        process = subprocess.Popen(self._command(script), stdin=subprocess.DEVNULL, stdout=self._log, stderr=self._log)
        self._stack.callback(process.kill)
        return process

    def serve(self, script, port):
        """Starts a server, which the script must `exec`, and waits until it listens on loopback."""
        process = self.start(f"echo $$ >{self.folder}/{port}.pid; {script}")
        self._stack.callback(self.run, f"kill -KILL $(cat {self.folder}/{port}.pid)", check=False)
        wait(
            lambda: process.poll() is not None or not self.run(f": </dev/tcp/127.0.0.1/{port}", check=False).returncode
        )
        assert process.poll() is None, "the server has ended"
        return process

    def put(self, name, text):
        """Writes a file in its folder, and gives that file's path."""
        self.run(f"mkdir -p $(dirname {self.folder}/{name}); cat >{self.folder}/{name}", stdin=text)
        return f"{self.folder}/{name}"

    def with_spark(self):
        """Puts job.py and Spark's settings in its folder. Gives the variables with which spark-submit finds those."""
        settings = SMALL | {"spark.yarn.jars": f"local:{SPARK_3}/jars/*", "spark.yarn.queue": QUEUE}
        settings |= {"spark.executor.instances": 1}
        self.put("spark/spark-defaults.conf", "".join(f"{name} {value}\n" for name, value in settings.items()))
        self.put("job.py", (ROOT / "e2e/jobs/spark/job.py").read_text())
        return f"export SPARK_HOME={SPARK_3} SPARK_CONF_DIR={self.folder}/spark SPARK_SUBMIT_OPTS='{QUICK}'"

    def lines(self, name):
        return self.run(f"cat {self.folder}/{name} 2>/dev/null || true").stdout.splitlines()


def newest_application(known=()):
    """The name of the one that has come since."""

    def find():
        names = kubectl("get", "yapp", "-o", "jsonpath={.items[?(@.status)].metadata.name}").stdout.split()
        return set(names) - set(known)

    [name] = wait(find)
    return name
