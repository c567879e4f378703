"""The schema of a pod template, drawn from the Kubernetes client's models.

With a full schema the API server refuses misspelt fields and wrong types, and nothing can nest without bound.
"""

import re
from typing import Annotated

import kubernetes.client
from pydantic import GetJsonSchemaHandler
from pydantic_core import CoreSchema

from kubeyarn.api.model import Json

_INT_OR_STRING: Json = {"x-kubernetes-int-or-string": True}
_TEXT_MAP = {"type": "object", "additionalProperties": {"type": "string"}, "maxProperties": 256}
# The operator works through every entry, on the one loop that all tenants share.
_MAX_ENTRIES = 64
_OTHER_MAXIMA = {"containers": 16, "initContainers": 16, "limits": 16, "requests": 16}
_OTHER_MAXIMA |= {"env": 256, "values": 256, "args": 1024, "command": 1024}
_LEAVES: dict[str, Json] = {
    "str": {"type": "string"},
    "int": {"type": "integer"},
    "bool": {"type": "boolean"},
    "object": _INT_OR_STRING,
    "V1ObjectMeta": {"type": "object", "properties": {"annotations": _TEXT_MAP, "labels": _TEXT_MAP}},
}
# The client types quantities as any text, but people write `cpu: 1`, and the queue is charged for them.
_QUANTITY = _INT_OR_STRING | {
    "minimum": 0,
    "pattern": "^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$",
}
_QUANTITIES = {"limits", "requests", "overhead", "sizeLimit", "divisor"}
# Never allowed in a template and large to spell out: left hollow, for the operator to refuse by name.
_HOLLOW = {"V1EphemeralContainer"}


def _schema(type_name: str, field: str = "") -> Json:
    most = _OTHER_MAXIMA.get(field, _MAX_ENTRIES)
    if match := re.fullmatch(r"List\[(.*)\]", type_name):
        return {"type": "array", "items": _schema(match[1]), "maxItems": most}
    if match := re.fullmatch(r"Dict\[str, (.*)\]", type_name):
        return {"type": "object", "additionalProperties": _schema(match[1], field), "maxProperties": most}
    if type_name in _LEAVES:
        return dict(_QUANTITY if field in _QUANTITIES else _LEAVES[type_name])
    if type_name in _HOLLOW:
        return {"type": "object"}
    model = getattr(kubernetes.client, type_name)
    names = model.attribute_map
    schema = {
        "type": "object",
        "properties": {names[name]: _schema(kind, names[name]) for name, kind in model.openapi_types.items()},
    }
    required = [names[name] for name, about in model.model_fields.items() if about.is_required()]
    # The operator supplies `main`, so a template needs no containers.
    return schema | ({"required": required} if required and type_name != "V1PodSpec" else {})


class _PodTemplateSchema:
    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        return _schema("V1PodTemplateSpec")


PodTemplate = Annotated[Json, _PodTemplateSchema()]
