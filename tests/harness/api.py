"""A plain client of the tests' own, which shares no code with the operator."""

import contextlib
import json
import socket
import threading

import requests

GROUPS = {"Event": "apis/events.k8s.io/v1", "Lease": "apis/coordination.k8s.io/v1"}
CLUSTER_SCOPED = {"YarnQueue", "YarnNode", "Node", "Namespace"}


class Refused(Exception):
    """The API server answered with an error."""

    def __init__(self, response):
        super().__init__(response.json()["message"])
        self.status = response.status_code


class Api:
    """Calls the API server as one user, in one namespace. Any thread may use it."""

    def __init__(self, server, token, authority, namespace="default"):
        self._access = server, token, authority
        self._local = threading.local()
        self.namespace = namespace

    def within(self, namespace):
        return Api(*self._access, namespace)

    def send(self, method, path, **options):
        server, token, authority = self._access
        if not hasattr(self._local, "session"):
            self._local.session = requests.Session()
            self._local.session.trust_env = False
            self._local.session.headers["Authorization"] = f"Bearer {token}"
        return self._local.session.request(method, server + path, verify=str(authority), timeout=600, **options)

    def path(self, kind, *rest):
        group = "apis/kubeyarn.io/v1alpha1" if kind.startswith("Yarn") else GROUPS.get(kind, "api/v1")
        scope = [] if kind in CLUSTER_SCOPED else ["namespaces", self.namespace]
        return "/" + "/".join([group, *scope, f"{kind.lower()}s", *rest])

    def call(self, method, path, **options):
        response = self.send(method, path, **options)
        if not response.ok:
            raise Refused(response)
        return response.json()

    def create(self, body, **params):
        return self.call("POST", self.path(body["kind"]), json=body, params={"fieldValidation": "Strict", **params})

    def get(self, kind, name):
        response = self.send("GET", self.path(kind, name))
        return None if response.status_code == 404 else response.json()

    def list(self, kind, labels=""):
        return self.call("GET", self.path(kind), params={"labelSelector": labels})["items"]

    def patch(self, kind, name, patch, *subresource):
        content_type = f"application/{'json' if isinstance(patch, list) else 'merge'}-patch+json"
        path = self.path(kind, name, *subresource)
        return self.call("PATCH", path, data=json.dumps(patch), headers={"Content-Type": content_type})

    def delete(self, kind, name, **options):
        return self.call("DELETE", self.path(kind, name), json=options)

    @contextlib.contextmanager
    def watching(self, kind, handle):
        """Calls `handle(type, body)` for each change, from another thread."""
        params = {"watch": "true", "resourceVersion": self.call("GET", self.path(kind))["metadata"]["resourceVersion"]}
        response = self.within(self.namespace).send("GET", self.path(kind), params=params, stream=True)
        connection = response.raw.connection.sock

        def follow():
            with contextlib.suppress(requests.RequestException):
                for line in response.iter_lines(chunk_size=None):
                    event = json.loads(line)
                    handle(event["type"], event["object"])

        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)
            thread.join()
            response.close()
