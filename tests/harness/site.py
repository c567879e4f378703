"""A namespace with its own queue, operator and kubelet."""

import contextlib
import itertools

from tests.harness import manifests
from tests.harness.api import Refused
from tests.harness.control_plane import write_kubeconfig
from tests.harness.kubelets.scripted import Kubelet, environment
from tests.harness.operator import Operator
from tests.harness.proxy import Proxy
from tests.harness.waiting import PATIENCE, matches, until

_numbers = itertools.count()


class Site:
    name = ""

    def __init__(self, plane, folder):
        self.name = self.name or f"site-{next(_numbers)}"
        self.home = f"{self.name}-home"
        self.plane, self.folder, self.patience = plane, folder, PATIENCE
        self.api = plane.api.within(self.name)
        self.kubelet = Kubelet(self.api)
        self.proxy = Proxy(plane)
        self.kubeconfig = write_kubeconfig(folder / f"{self.name}.kubeconfig", self.proxy.server, plane.token)
        self.operator = self.new_operator("first")

    def new_operator(self, name, without=None):
        flags = f"--kubeconfig={self.kubeconfig}", f"--namespace={self.name}", f"--home-namespace={self.home}"
        own = (each for each in self.operator_flags() if each.partition("=")[0] != without)
        return Operator(self.folder, f"{self.name}-{name}", *flags, *own)

    def operator_flags(self):
        return []

    @contextlib.contextmanager
    def open(self):
        self.api.create({"kind": "Namespace", "metadata": {"name": self.name}})
        self.api.create(manifests.queue(self.name, image="any"))
        with self.proxy.running(), self.api.watching("Pod", self.kubelet.handle):
            try:
                yield self
            finally:
                self.operator.kill()
                print(self.operator.log[-50_000:])
                self._drop_queues()
        assert "Traceback" not in self.operator.log

    def _drop_queues(self):
        """Queues belong to no namespace, so the next site's operator would see them."""
        listed = self.api.call("GET", self.api.path("YarnQueue"), params=self.proxy.narrows.get("yarnqueues"))
        for body in listed["items"]:
            with contextlib.suppress(Refused):
                self.api.patch("YarnQueue", body["metadata"]["name"], {"metadata": {"finalizers": None}})
                self.api.delete("YarnQueue", body["metadata"]["name"])

    def submit(self, name="app", **spec):
        return self.api.create(manifests.application(name, **{"queue": self.name} | spec))

    def request(self, name, *command, application="app", **fields):
        return self.api.create(manifests.container(name, application, *command, **fields))

    def edit(self, name="app", kind="YarnApplication", **spec):
        return self.api.patch(kind, name, {"spec": spec})

    def add_queue(self, name, **spec):
        self.api.create(manifests.queue(name, **spec))
        return self.queue(name, observedGeneration=1)

    def edit_queue(self, name=None, **spec):
        generation = self.edit(name or self.name, "YarnQueue", **spec)["metadata"]["generation"]
        return self.queue(name, observedGeneration=generation)

    def queue(self, name=None, **wanted):
        return self.status("YarnQueue", name or self.name, **wanted)

    def status(self, kind, name, **wanted):
        """Waits until the object's status has what is wanted, and returns it."""

        def current():
            return (self.api.get(kind, name) or {}).get("status")

        return until(
            lambda: matches(status := current(), wanted) and status, lambda: f"{wanted} in {current()}", self.patience
        )

    def application(self, name="app", **wanted):
        return self.status("YarnApplication", name, **wanted)

    def container(self, name, **wanted):
        return self.status("YarnContainer", name, **wanted)

    def running_pod(self, labels="", **variables):
        def find():
            pods = [each for each in self.api.list("Pod", labels) if each["status"]["phase"] == "Running"]
            return next((each for each in pods if matches(environment(each), variables)), None)

        return until(find, f"a running pod with {labels} {variables}")

    def master_pod(self, attempt):
        return self.running_pod("kubeyarn.io/master", KUBEYARN_ATTEMPT=str(attempt))

    def reasons(self, name="app"):
        return [each["reason"] for each in self.api.list("Event") if each["regarding"]["name"] == name]

    def leftovers(self):
        kinds = ("YarnApplication", "YarnContainer", "Pod")
        return [(kind, each["metadata"]["name"]) for kind in kinds for each in self.api.list(kind)]

    def wait_until_empty(self):
        until(lambda: not self.leftovers(), self.leftovers)
