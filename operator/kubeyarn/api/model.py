"""The base classes of the API's models.

The API server enforces the validation rules, so they are written only in CEL and never checked in Python. The docstring
of each field becomes its description in the CRD and in the reference.
"""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler
from pydantic.alias_generators import to_camel
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

Json = dict[str, Any]
RULES = "x-kubernetes-validations"


@dataclass(frozen=True)
class Rule:
    """A CEL validation rule, for use in `Annotated` or in a model's RULES. Its message says how to fix the input."""

    rule: str
    message: str
    field: str | None = None

    def add_to(self, schema: JsonSchemaValue) -> JsonSchemaValue:
        entry = {"rule": self.rule, "message": self.message} | ({"fieldPath": f".{self.field}"} if self.field else {})
        schema[RULES] = [*schema.get(RULES, []), entry]
        return schema

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        return self.add_to(dict(handler(core)))


def has(root: str, field: str) -> str:
    """Gives a CEL expression that is true if this field is set. Its name may have dots."""
    return " && ".join(f"has({root}.{path})" for path in accumulate(field.split("."), "{}.{}".format))


def unchanged(field: str) -> str:
    """Gives a CEL expression that is true if an update leaves this field as it was, whether set or unset."""
    # Comparing optionals would be shorter, but the API server cannot bound the cost of that.
    is_set, was_set = has("self", field), has("oldSelf", field)
    return f"{is_set} ? {was_set} && self.{field} == oldSelf.{field} : !({was_set})"


class Model(BaseModel):
    """An immutable part of a resource. Its fields are snake_case in Python and camelCase in JSON."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, frozen=True, use_attribute_docstrings=True
    )
    RULES: ClassVar[tuple[Rule, ...]] = ()

    def to_json(self) -> Json:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)

    @classmethod
    def rules(cls) -> tuple[Rule, ...]:
        return cls.RULES

    @classmethod
    def __get_pydantic_json_schema__(cls, core: CoreSchema, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        schema = handler(core)
        for rule in cls.rules():
            rule.add_to(handler.resolve_ref_schema(schema))
        return schema


class Spec(Model):
    """A model whose fields cannot change once applied, except those in MUTABLE."""

    MUTABLE: ClassVar[frozenset[str]] = frozenset()
    PARTS: ClassVar[dict[str, tuple[str, ...]]] = {}  # Of these fields, only the listed parts are fixed.
    ANEW: ClassVar[str]  # What the error tells a user to do instead of changing a fixed field.

    @classmethod
    def rules(cls) -> tuple[Rule, ...]:
        fixed = [to_camel(name) for name in cls.model_fields if name not in cls.MUTABLE]
        message = f"cannot be changed; {cls.ANEW}"
        parts = [(part, name) for name in fixed for part in cls.PARTS.get(name, [name])]
        return (*cls.RULES, *(Rule(unchanged(part), message, name) for part, name in parts))
