"""kubectl and friends, run through e2e/cluster."""

import contextlib
import json
import subprocess

from tests.harness import manifests
from tests.harness.checkout import ROOT
from tests.harness.waiting import matches, until

IMAGE = "localhost/kubeyarn:dev"
HOME = ("-n", "kubeyarn-system")
UNTIL_TOLD = "until [ -e /tmp/done ]; do sleep 0.2; done"
PATIENCE = 180


def cluster(*arguments, stdin=None, check=True):
    command = [ROOT / "e2e/cluster", *map(str, arguments)]
    result = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=ROOT, timeout=600, check=False)
    assert not check or result.returncode == 0, result.stderr
    return result


@contextlib.contextmanager
def installed_with(*flags):
    """Upgrades the chart with these flags of Helm's, and goes back to the usual values afterwards."""
    try:
        cluster("install", *flags)
        yield
    finally:
        kubectl("delete", "yapp", "--all")
        cluster("install")


def kubectl(*arguments, **options):
    return cluster("exec", "kubectl", *arguments, **options)


def kubeyarn(*arguments, **options):
    return cluster("exec", "kubeyarn", *arguments, **options)


def wait(probe, what=""):
    return until(probe, what, PATIENCE, pause=0.3)


def apply(*bodies, **options):
    return kubectl("apply", "-f", "-", stdin="\n".join(map(json.dumps, bodies)), **options)


def submit(name, **spec):
    apply(manifests.application(name, **{"image": IMAGE} | spec))


def edit(target, **spec):
    kubectl("patch", target, "--type=merge", "-p", json.dumps({"spec": spec}))


def get(*arguments):
    return json.loads(kubectl("get", *arguments, "--ignore-not-found", "-o", "json").stdout or "{}")


def items(*arguments):
    return get(*arguments).get("items", [])


def status(target, **wanted):
    """Waits until the object's status has what is wanted, and returns it."""

    def current():
        return get(target).get("status")

    return wait(lambda: matches(found := current(), wanted) and found, lambda: f"{wanted} in {target}: {current()}")


def containers(application, **wanted):
    """The application's YarnContainers whose status has what is wanted."""
    found = items("ycon", "--field-selector", f"spec.application={application}")
    return [each for each in found if matches(each.get("status"), wanted)]


def container(application, **wanted):
    """Waits for one such container, and returns its status."""
    found = wait(lambda: containers(application, **wanted), lambda: f"{wanted} in {containers(application)}")
    return found[0]["status"]


def logs(pod):
    """An agent can tell of a start before the kubelet does."""
    done = wait(lambda: "waiting to start" not in (got := kubectl("logs", pod, check=False)).stderr and got)
    assert done.returncode == 0, done.stderr
    return done.stdout


def console(container):
    """What this container printed, whether or not it had its pod to itself. `container` is its status."""
    return kubeyarn("logs", container["containerId"]).stdout


def events(target, last):
    """The reasons of an object's Events in order, once `last` is among them."""
    selector = f"involvedObject.uid={get(target)['metadata']['uid']}"

    def reasons():
        found = sorted(items("events", "--field-selector", selector), key=lambda each: each["eventTime"])
        return [each["reason"] for each in found]

    return wait(lambda: last in (found := reasons()) and found, reasons)


def user_without_rights(temporary, folder):
    """Makes the service account `stranger`, which may only get a token and call the web port. Gives its kubeconfig."""
    rbac, who = "rbac.authorization.k8s.io", [{"kind": "ServiceAccount", "namespace": "default", "name": "stranger"}]
    binding = {"apiVersion": f"{rbac}/v1", "metadata": {"name": "stranger"}, "subjects": who}
    temporary(
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "stranger"}},
        binding | {"kind": "ClusterRoleBinding", "roleRef": {"kind": "ClusterRole", "name": "kubeyarn-token"}},
    )
    web = binding | {"kind": "RoleBinding", "roleRef": {"kind": "Role", "name": "kubeyarn-web"}}
    kubectl(*HOME, "apply", "-f", "-", stdin=json.dumps(web))
    config = json.loads(kubectl("config", "view", "--raw", "-o", "json").stdout)
    config["users"][0]["user"] = {"token": kubectl("create", "token", "stranger").stdout.strip()}
    (folder / "stranger").write_text(json.dumps(config))
    return folder / "stranger"


def leftovers():
    """Gateways and servers belong to fixtures, and outlive each test."""
    names = kubectl("get", "yapp,ycon,pods", "-l", "!kubeyarn.io/e2e", "-o", "name").stdout.split()
    return [name for name in names if name != "pod/gateway"]
