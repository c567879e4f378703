"""Builds the schema of a pod template from the Kubernetes client's models.

With a full schema the API server refuses misspelt fields and wrong types, and nothing can nest without bound.
"""

import re
from typing import Annotated, Any

import kubernetes.client
from pydantic import AfterValidator, GetJsonSchemaHandler
from pydantic_core import CoreSchema

from kubeyarn.api.model import Json

_INT_OR_STRING: Json = {"x-kubernetes-int-or-string": True}
_TEXT_MAP = {"type": "object", "additionalProperties": {"type": "string"}, "maxProperties": 256}
# Lists and maps are limited, because the operator reads all of them on the one event loop that all tenants share.
_MAX_ENTRIES = 64
_OTHER_MAXIMA = {"containers": 16, "initContainers": 16, "limits": 16, "requests": 16}
_OTHER_MAXIMA |= {"env": 256, "values": 256, "args": 1024, "command": 1024}
# Tools write null for what is unset. `create` would drop it, but server-side apply refuses it unless the schema agrees.
_NULLABLE: Json = {"nullable": True}
# Tools write these too. As in a Deployment's template, they have no effect on the pods.
_UNUSED_METADATA = "creationTimestamp", "generateName", "name", "namespace"
# The API server fills these in, so they are in every template that was copied from a cluster.
_POD_DEFAULTS = {"schedulerName": "default-scheduler", "preemptionPolicy": "PreemptLowerPriority", "priority": 0}
_CONTAINER_DEFAULTS = {"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}
_LEAVES: dict[str, Json] = {
    "str": {"type": "string"},
    "int": {"type": "integer"},
    "bool": {"type": "boolean"},
    "object": _INT_OR_STRING,
    "V1ObjectMeta": {
        "type": "object",
        "properties": dict.fromkeys(("annotations", "labels"), _TEXT_MAP | _NULLABLE)
        | {name: {"type": "string", "maxLength": 253} | _NULLABLE for name in _UNUSED_METADATA},
    },
}
# The client types quantities as any text, but people write `cpu: 0.5`, and the queue is charged for them.
# No schema type covers both fractions and text, so this has no type, and rules out the other kinds of value.
_QUANTITY: Json = {
    "x-kubernetes-preserve-unknown-fields": True,
    "maxItems": 0,
    "maxProperties": 0,
    "not": {"enum": [True, False, [], {}]},
    "minimum": 0,
    "maximum": 2**62,
    "pattern": "^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$",
}
_QUANTITIES = {"limits", "requests", "overhead", "sizeLimit", "divisor"}
# These are never allowed and their schemas are large. So their fields are left out, and the operator refuses them.
_WITHOUT_FIELDS = {"V1EphemeralContainer"}


def _schema(type_name: str, field: str = "") -> Json:
    """Gives the schema for a type of the Kubernetes client. `field` names the field that has this type."""
    most = _OTHER_MAXIMA.get(field, _MAX_ENTRIES)
    if match := re.fullmatch(r"List\[(.*)\]", type_name):
        return {"type": "array", "items": _schema(match[1]), "maxItems": most}
    if match := re.fullmatch(r"Dict\[str, (.*)\]", type_name):
        return {"type": "object", "additionalProperties": _schema(match[1], field), "maxProperties": most}
    if type_name in _LEAVES:
        return dict(_QUANTITY if field in _QUANTITIES else _LEAVES[type_name])
    if type_name in _WITHOUT_FIELDS:
        return {"type": "object"}
    model = getattr(kubernetes.client, type_name)
    names = model.attribute_map
    required = [names[name] for name, about in model.model_fields.items() if about.is_required()]
    properties = {
        names[name]: _schema(kind, names[name]) | ({} if names[name] in required else _NULLABLE)
        for name, kind in model.openapi_types.items()
    }
    schema = {"type": "object", "properties": properties}
    # The operator supplies `main`, so a template needs no containers.
    return schema | ({"required": required} if required and type_name != "V1PodSpec" else {})


class _PodTemplateSchema:
    """An annotation that gives a plain dict the full schema of a pod template."""

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        return _schema("V1PodTemplateSpec")


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(each) for name, each in value.items() if each is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _drop_defaults(holder: Json, defaults: Json) -> None:
    for name in [name for name, value in defaults.items() if holder.get(name) == value]:
        del holder[name]


def _normalized(given: Json) -> Json:
    """Gives the template without what a tool or the API server added and its author never chose."""
    template: Json = _without_nulls(given)
    for name in _UNUSED_METADATA:
        template.get("metadata", {}).pop(name, None)
    spec = template.get("spec", {})
    _drop_defaults(spec, _POD_DEFAULTS)
    if "serviceAccount" in spec:  # This is the older name, which the API server keeps equal to the newer.
        spec.setdefault("serviceAccountName", spec.pop("serviceAccount"))
    for container in (*spec.get("initContainers", ()), *spec.get("containers", ())):
        _drop_defaults(container, _CONTAINER_DEFAULTS)
    return template


PodTemplate = Annotated[Json, AfterValidator(_normalized), _PodTemplateSchema()]
