"""The kinds of object that the operator touches, and where they live in the API."""

from dataclasses import dataclass
from urllib.parse import quote

from kubeyarn.api import API_VERSION


@dataclass(frozen=True)
class Kind:
    """A kind of Kubernetes object, such as Pod or YarnQueue."""

    api_version: str
    name: str

    @property
    def plural(self) -> str:
        name = self.name.lower()
        return name[:-1] + "ies" if name.endswith("y") else name + ("es" if name.endswith("s") else "s")

    def path(self, namespace: str | None = None, name: str | None = None) -> str:
        """Gives the URL path of one object, or of the collection if there is no name."""
        parts = ["apis" if "/" in self.api_version else "api", self.api_version]
        if namespace:
            parts += ["namespaces", quote(namespace, safe="")]
        parts.append(self.plural)
        if name:
            parts.append(quote(name, safe=""))
        return "/" + "/".join(parts)


APPLICATION = Kind(API_VERSION, "YarnApplication")
CONTAINER = Kind(API_VERSION, "YarnContainer")
QUEUE = Kind(API_VERSION, "YarnQueue")
NODE_MANAGER = Kind(API_VERSION, "YarnNode")
POD = Kind("v1", "Pod")
NODE = Kind("v1", "Node")
LIMIT_RANGE = Kind("v1", "LimitRange")
RESOURCE_QUOTA = Kind("v1", "ResourceQuota")
RUNTIME_CLASS = Kind("node.k8s.io/v1", "RuntimeClass")
PRIORITY_CLASS = Kind("scheduling.k8s.io/v1", "PriorityClass")
NETWORK_POLICY = Kind("networking.k8s.io/v1", "NetworkPolicy")
NAMESPACE = Kind("v1", "Namespace")
SERVICE = Kind("v1", "Service")
CONFIG_MAP = Kind("v1", "ConfigMap")
SERVICE_ACCOUNT = Kind("v1", "ServiceAccount")
CLAIM = Kind("v1", "PersistentVolumeClaim")
STORAGE_CLASS = Kind("storage.k8s.io/v1", "StorageClass")
DEPLOYMENT = Kind("apps/v1", "Deployment")
DAEMON_SET = Kind("apps/v1", "DaemonSet")
ROLE = Kind("rbac.authorization.k8s.io/v1", "Role")
CLUSTER_ROLE = Kind("rbac.authorization.k8s.io/v1", "ClusterRole")
SECRET = Kind("v1", "Secret")
SIGNING_REQUEST = Kind("certificates.k8s.io/v1", "CertificateSigningRequest")
TOKEN_REVIEW = Kind("authentication.k8s.io/v1", "TokenReview")
ACCESS_REVIEW = Kind("authorization.k8s.io/v1", "SubjectAccessReview")
OWN_ACCESS_REVIEW = Kind("authorization.k8s.io/v1", "SelfSubjectAccessReview")
EVENT = Kind("events.k8s.io/v1", "Event")
CORE_EVENT = Kind("v1", "Event")  # These are the same objects, with the field names that selectors accept.
LEASE = Kind("coordination.k8s.io/v1", "Lease")
CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
