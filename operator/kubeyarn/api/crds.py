"""Builds the CustomResourceDefinitions from the models."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from kubeyarn.api import GROUP, VERSION
from kubeyarn.api.application import ApplicationSpec, ApplicationStatus
from kubeyarn.api.container import ContainerSpec, ContainerStatus
from kubeyarn.api.model import RULES, Json, Model, Rule
from kubeyarn.api.node import NodeSpec, NodeStatus
from kubeyarn.api.queue import ROOT_RULES, QueueSpec
from kubeyarn.api.queue_status import QueueStatus
from kubeyarn.api.values import MEMORY_PATTERN


def _column(name: str, path: str, kind: str = "string", *, wide: bool = False) -> Json:
    """Gives a column for `kubectl get`. A wide one shows only with `-o wide`."""
    return {"name": name, "type": kind, "jsonPath": path} | ({"priority": 1} if wide else {})


def _make_repeated_memory_a_string(schema: Json, *, is_repeated: bool = False) -> None:
    """Makes each memory field that is inside a list or a map a plain string.

    Elsewhere the field also takes a number, only so that its rule can explain the mistake. In a list or a map,
    Kubernetes 1.33 finds that rule too costly unless the field is a string. See group_size.py.
    """
    if is_repeated and any(MEMORY_PATTERN in each["rule"] for each in schema.get(RULES, ())):
        del schema["x-kubernetes-int-or-string"]
        schema["type"] = "string"
    for each in schema.get("properties", {}).values():
        _make_repeated_memory_a_string(each, is_repeated=is_repeated)
    for each in filter(None, map(schema.get, ("items", "additionalProperties"))):
        _make_repeated_memory_a_string(each, is_repeated=True)


@dataclass(frozen=True)
class Definition:
    """Everything that goes into the CustomResourceDefinition of one kind."""

    kind: str
    short_name: str
    about: str
    spec: type[Model]
    status: type[Model]
    columns: tuple[Json, ...]
    namespaced: bool = True
    selectable: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()  # These apply to the whole object, because they need its name.

    @property
    def plural(self) -> str:
        return f"{self.kind.lower()}s"

    def schema(self) -> Json:
        spec = structural(self.spec)
        _make_repeated_memory_a_string(spec)
        properties = {
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            "metadata": {"type": "object"},
            "spec": spec if self.namespaced else spec | {"default": {}},
            "status": structural(self.status, defaults=False),
        }
        schema: Json = {"type": "object", "description": self.about, "properties": properties}
        for rule in self.rules:
            rule.add_to(schema)
        return schema | ({"required": ["spec"]} if self.namespaced else {})

    def manifest(self) -> Json:
        version: Json = {
            "name": VERSION,
            "served": True,
            "storage": True,
            "subresources": {"status": {}},
            "additionalPrinterColumns": [
                *self.columns,
                _column("Age", ".metadata.creationTimestamp", "date"),
            ],
            "selectableFields": [{"jsonPath": path} for path in self.selectable],
            "schema": {"openAPIV3Schema": self.schema()},
        }
        if not self.selectable:
            del version["selectableFields"]
        return {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{self.plural}.{GROUP}"},
            "spec": {
                "group": GROUP,
                "scope": "Namespaced" if self.namespaced else "Cluster",
                "names": {
                    "kind": self.kind,
                    "plural": self.plural,
                    "singular": self.kind.lower(),
                    "shortNames": [self.short_name],
                    "categories": ["yarn"],
                },
                "versions": [version],
            },
        }


def structural(model: type[BaseModel], *, defaults: bool = True) -> Json:
    """Gives a model's JSON schema in the form that Kubernetes accepts, with no references, nulls or titles."""
    whole = model.model_json_schema()
    definitions = whole.pop("$defs", {})

    def convert(node: Json) -> Json:
        if "anyOf" in node:
            [choice] = [each for each in node["anyOf"] if each != {"type": "null"}]
            return convert(choice | {key: value for key, value in node.items() if key != "anyOf"})
        if "$ref" in node:
            target = definitions[node["$ref"].rpartition("/")[2]]
            return convert(target | {key: value for key, value in node.items() if key != "$ref"})
        result: dict[str, Any] = {key: value for key, value in node.items() if key != "title"}
        if result.get("default") is None or not defaults:
            result.pop("default", None)
        if "properties" in result:
            result["properties"] = {name: convert(each) for name, each in result["properties"].items()}
        for key in ("items", "additionalProperties"):
            if isinstance(result.get(key), dict):
                result[key] = convert(result[key])
        return dict(sorted(result.items(), key=lambda item: item[0] in ("properties", "items")))

    return convert(whole)


DEFINITIONS = (
    Definition(
        "YarnApplication",
        "yapp",
        "An application: containers that run in a queue, and a master that asks for them.",
        ApplicationSpec,
        ApplicationStatus,
        (
            _column("Id", ".status.applicationId"),
            _column("Queue", ".status.queue"),
            _column("State", ".status.state"),
            _column("Final", ".status.finalStatus"),
            _column("Attempt", ".status.attempt", "integer", wide=True),
            _column("Pending", ".status.containers.pending", "integer"),
            _column("Running", ".status.containers.running", "integer"),
            _column("Diagnostics", ".status.diagnostics", wide=True),
        ),
        selectable=(".spec.queue", ".status.queue", ".status.state", ".status.applicationId", ".status.retired"),
    ),
    Definition(
        "YarnContainer",
        "ycon",
        "One container of an application. Deleting it releases it.",
        ContainerSpec,
        ContainerStatus,
        (
            _column("Id", ".status.containerId"),
            _column("Application", ".spec.application"),
            _column("State", ".status.state"),
            _column("Exit", ".status.exitStatus", "integer"),
            _column("Node", ".status.node"),
            _column("Pod", ".status.pod", wide=True),
            _column("Diagnostics", ".status.diagnostics", wide=True),
        ),
        selectable=(".spec.application", ".status.state", ".status.retired", ".status.node"),
    ),
    Definition(
        "YarnQueue",
        "yq",
        "A share of the cluster that applications run in.",
        QueueSpec,
        QueueStatus,
        (
            _column("Path", ".status.path"),
            _column("Ready", '.status.conditions[?(@.type=="Ready")].status'),
            _column("Used-Memory", ".status.used.memory"),
            _column("Guaranteed", ".status.guarantee.memory"),
            _column("Max-Memory", ".status.maximum.memory"),
            _column("Used-Vcores", ".status.used.vcores", "integer"),
            _column("Max-Vcores", ".status.maximum.vcores", "integer"),
            _column("Pending", ".status.pendingContainers", "integer"),
            _column("Waiting-For", ".status.waiting[0].reason", wide=True),
            _column("Fault", '.status.conditions[?(@.type=="Ready")].message', wide=True),
        ),
        namespaced=False,
        rules=ROOT_RULES,
    ),
    Definition(
        "YarnNode",
        "ynode",
        "A stock NodeManager, named after its host. The operator creates it when that first registers.",
        NodeSpec,
        NodeStatus,
        (
            _column("Id", ".status.registration.nodeId"),
            _column("State", ".status.state"),
            _column("Label", ".status.nodeLabel"),
            _column("Containers", ".status.containers", "integer"),
            _column("Used-Memory", ".status.used.memory"),
            _column("Memory", ".status.capacity.memory"),
            _column("Vcores", ".status.capacity.vcores", "integer"),
            _column("Rack", ".status.rack", wide=True),
            _column("Version", ".status.registration.version", wide=True),
            _column("Health", ".status.healthReport", wide=True),
        ),
        namespaced=False,
        selectable=(".status.state",),
    ),
)
