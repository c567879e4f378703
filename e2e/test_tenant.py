"""Two tenants, each with a namespace, a queue, and Kubernetes' role `edit` there."""

import json

import pytest

from tests.harness import manifests
from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import IMAGE, apply, cluster, get, items, kubectl, wait
from tests.harness.kind.shell_job import running
from tests.harness.manifests import group, launch
from tests.harness.waiting import matches, says

TENANTS = "red", "blue"
SIGN_IN = 'given=$(kubeyarn env /tmp/conf) && eval "$given" && exec "$@"'


def user(name):
    return {"kind": "ServiceAccount", "name": "user", "namespace": name}


def tenant(name):
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "edit"}
    binding = {"metadata": {"name": "user", "namespace": name}, "roleRef": role, "subjects": [user(name)]}
    client = {"name": "client", "image": IMAGE, "command": ["sleep", "infinity"]}
    pod = {"serviceAccountName": "user", "terminationGracePeriodSeconds": 1, "containers": [client]}
    return [
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "user", "namespace": name}},
        {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", **binding},
        manifests.queue(name, namespaces=[name], image=IMAGE),
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "client", "namespace": name}, "spec": pod},
    ]


@pytest.fixture(scope="module", autouse=True)
def tenants():
    apply(*({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}} for name in TENANTS))
    try:
        apply(*(body for name in TENANTS for body in tenant(name)))
        # Without network policies, so that it is the tokens that are seen to hold.
        values = {"namespaces": ["default", *TENANTS], "rpc.tokenSubjects": list(map(user, TENANTS))}
        flags = (f"--set-json={name}={json.dumps(value)}" for name, value in values.items())
        cluster("install", "--set=rpc.networkPolicies=false", *flags)
        yield
    finally:
        for name in TENANTS:
            kubectl("-n", name, "delete", "yapp", "--all")
        wait(lambda: not items("ycon", "-A"))
        kubectl("delete", "--ignore-not-found", "yq", *TENANTS)
        cluster("install")
        kubectl("delete", "namespace", "--wait=false", *TENANTS)


def acting(name):
    return "-n", name, "--as", f"system:serviceaccount:{name}:user"


def submit(name, application, **spec):
    kubectl(
        *acting(name),
        "create",
        "-f",
        "-",
        stdin=json.dumps(manifests.application(application, **{"queue": name} | spec)),
    )


def reaches(name, application, **wanted):
    def current():
        return get("-n", name, "yapp", application).get("status")

    return wait(lambda: matches(found := current(), wanted) and found, current)


def as_tenant(name, script, *arguments):
    """The command that runs it in the tenant's own pod, with a token from `kubeyarn env`."""
    return "-n", name, "exec", "client", "--", "sh", "-c", SIGN_IN, "sh", "python3", "-c", script, *arguments


def job(name):
    return (ROOT / f"e2e/jobs/tenant/{name}.py").read_text()


def test_a_tenant_cannot_read_kill_release_start_or_reach_what_is_anothers():
    with running("kubectl", *as_tenant("red", job("victim"))) as victim:
        theirs = json.loads(victim.stdout.readline())
        name = theirs["application"].replace("_", "-")
        reaches("red", name, containers={"running": 1, "allocated": 1})
        assert json.loads(kubectl(*as_tenant("blue", job("neighbour"), json.dumps(theirs))).stdout) == {
            "start its own": "done",
            "kill": "YarnError",
            "move": "YarnError",
            "fail the attempt": "YarnError",
            "list containers": "YarnError",
            "signal": "YarnError",
            "submit to its queue": "AccessDenied",
            "submit under its id": "YarnError",
            "be its master": "SaslFailure",
            "release": "InvalidContainerRelease",
            "start": "InvalidToken",
            "stop": "InvalidToken",
            "read logs at the node": "InvalidToken",
            "tokens in its report": [],
            "read its own logs": 200,
            "read logs": 403,
            "read a log": 403,
            "read the log store": 401,
            "see its page": 403,
        }
        for words in (
            f"-n red get yapp {name}",
            f"-n red delete yapp {name}",
            "-n red delete ycon --all",
            "-n kubeyarn-system get secrets",
        ):
            assert "Forbidden" in kubectl(*acting("blue"), *words.split(), check=False).stderr
        kubectl(*acting("blue"), "create", "-f", "-", stdin=json.dumps(manifests.container("joiner", name, "true")))
        wait(
            lambda: (
                "there is no YarnApplication"
                in get("-n", "blue", "ycon/joiner").get("status", {}).get("diagnostics", "")
            )
        )
        kubectl(*acting("blue"), "delete", "ycon/joiner")

        untouched = {"running": 1, "allocated": 1, "succeeded": 0, "failed": 0, "aborted": 0}
        reaches("red", name, state="RUNNING", attempt=1, queue="red", containers=untouched)
        assert victim.poll() is None
        assert (
            "private words"
            in kubectl("-n", "red", "exec", "client", "--", "kubeyarn", "logs", name, "--file=stdout").stdout
        )


def test_a_tenant_gets_no_host_access_privilege_or_account_that_its_own_queue_does_not_allow():
    def main(**fields):
        return {"containers": [{"name": "main", **fields}]}

    everything = {"hostAccess": True, "privileged": True, "serviceAccounts": ["user"]}
    kubectl("patch", "yq/red", "--type=merge", "-p", json.dumps({"spec": {"allow": everything}}))
    tries = {
        "path": {"volumes": [{"name": "root", "hostPath": {"path": "/"}}]},
        "network": {"hostNetwork": True},
        "processes": {"hostPID": True},
        "privileged": main(securityContext={"privileged": True}),
        "capability": main(securityContext={"capabilities": {"add": ["SYS_ADMIN"]}}),
        "account": {"serviceAccountName": "user"},
    }
    for name, spec in tries.items():
        submit("blue", name, groups=[group("true")], podTemplate={"spec": spec})
    submit("blue", "master", master=launch("true", serviceAccountName="user"))
    submit("blue", "borrowed", queue="red", groups=[group("true")], podTemplate={"spec": tries["path"]})
    for name in (*tries, "master"):
        reaches("blue", name, state="FAILED", diagnostics=says('is not allowed by queue "blue"'))
    reaches("blue", "borrowed", state="FAILED", diagnostics=says('takes nothing from namespace "blue"'))

    submit("blue", "moved", unmanaged=True)
    kubectl(*acting("blue"), "patch", "yapp/moved", "--type=merge", "-p", '{"spec": {"queue": "red"}}')
    reaches("blue", "moved", queue="blue", moveRefusal=says("takes nothing from"))
    assert "Forbidden" in kubectl(*acting("blue"), "delete", "yq/blue", check=False).stderr
    submit("red", "allowed", groups=[group("true")], podTemplate={"spec": tries["path"]})
    reaches("red", "allowed", finalStatus="SUCCEEDED")


FETCHING = """
import asyncio, json, sys
from kubeyarn.client import Launch, LocalResource, Resource, Submission, YarnClient
SMALL = Resource(memory=64, vcores=1)

async def main():
    async with YarnClient() as yarn:
        async def fetch(url, kind):
            launch = Launch("cat -- it; exit 9", resources={"it": LocalResource(url, timestamp=1000, type=kind)})
            identity = await yarn.submit(Submission("fetch", launch, SMALL, queue="blue", max_attempts=1))
            return (await yarn.wait(identity)).diagnostics
        print(json.dumps(await asyncio.gather(*(fetch(*each) for each in json.loads(sys.argv[1])))))

asyncio.run(main())
"""
PLANTING = """
import os, tarfile
os.symlink("/kubeyarn/token/token", "/outer/absolute")
os.symlink("../../token/token", "/outer/relative")
os.symlink("/opt/kubeyarn/lib", "/outer/inner")
with tarfile.open("/outer/climbing.tar", "w") as archive:
    archive.addfile(tarfile.TarInfo("../../../../../control/wrapper"))
open("/inner/plain", "w").write("its own file")
for path in ("/outer/climbing.tar", "/inner/plain"):
    os.utime(path, (1, 1))
"""


def test_a_tenant_cannot_lead_the_agent_out_of_its_volumes_by_link_archive_or_url():
    def mounts(inner):
        return [{"name": "outer", "mountPath": "/outer"}, {"name": "inner", "mountPath": inner}]

    spec = {
        "volumes": [{"name": name, "emptyDir": {}} for name in ("outer", "inner")],
        "initContainers": [{"name": "plant", "command": ["python3", "-c", PLANTING], "volumeMounts": mounts("/inner")}],
        # The link puts this mount over Python's packages. That may happen in `main`, but not in its agent.
        "containers": [{"name": "main", "volumeMounts": mounts("/outer/inner")}],
    }
    kubectl(
        "patch",
        "yq/blue",
        "--type=merge",
        "-p",
        json.dumps({"spec": {"submissions": {"podTemplate": {"spec": spec}}, "maxMasterPercent": 90}}),
    )
    wanted = {
        ("file:///outer/inner/plain", "FILE"): "its own file",
        ("file:///kubeyarn/token/token", "FILE"): "does not exist on a volume",
        ("file:///outer/../../token/token", "FILE"): "does not exist on a volume",
        ("file:///outer/absolute", "FILE"): "does not exist on a volume",
        ("file:///outer/relative", "FILE"): "does not exist on a volume",
        ("file:///outer/climbing.tar", "ARCHIVE"): "would land outside its folder",
        ("jar:///kubeyarn/token/token", "FILE"): "the scheme jar is not supported",
    }
    said = json.loads(kubectl(*as_tenant("blue", FETCHING, json.dumps(list(wanted)))).stdout)
    assert [words in text for words, text in zip(wanted.values(), said, strict=True)] == [True] * len(wanted), said


def test_a_tenant_cannot_point_the_proxy_at_anything_but_its_own_master():
    submit("red", "served", master=launch("python3", "-m", "http.server", "8000", "--directory", "/etc"))
    submit("blue", "pointing", master=launch("python3", "-m", "http.server", "8000", "--directory", "/usr"))
    theirs = reaches("red", "served", state="RUNNING")["master"]["host"]
    identity = reaches("blue", "pointing", state="RUNNING")["applicationId"]
    token = kubectl("-n", "blue", "exec", "client", "--", "kubeyarn", "token").stdout.strip()

    def page(url):
        kubectl(
            *acting("blue"),
            "patch",
            "yapp/pointing",
            "--type=merge",
            "-p",
            json.dumps({"spec": {"report": {"host": theirs, "trackingUrl": url}}}),
        )
        reaches("blue", "pointing", master={"trackingUrl": url})
        script = (
            "import http.client as h; c = h.HTTPConnection('kubeyarn.kubeyarn-system.svc', 8088); "
            f"c.request('GET', '/proxy/{identity}/', headers={{'Authorization': 'Bearer {token}'}}); "
            "print((r := c.getresponse()).status, r.read())"
        )
        return kubectl("-n", "blue", "exec", "client", "--", "python3", "-c", script).stdout

    own = wait(lambda: (found := page(f"http://{theirs}:8000/")).startswith("200") and found)
    assert "share/" in own and "passwd" not in own
    assert page("http://127.0.0.1:9090/metrics").startswith("502")
