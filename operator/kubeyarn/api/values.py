"""Sizes, durations and other values that the resources share."""

import math
import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Literal, Self

from kubernetes.utils.quantity import parse_quantity
from pydantic import Field, WithJsonSchema

from kubeyarn.api.model import Model, Rule
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource

_INT_OR_STRING = WithJsonSchema({"x-kubernetes-int-or-string": True, "maxLength": 32})
MEMORY_PATTERN = "^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$"
MEMORY_ADVICE = "must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)"
_DURATION_PATTERN = "^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$"
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
INT32_MAX = 2**31 - 1
LABEL_PATTERN = "^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$"
MAX_ACL = 16_384
MAX_AMOUNT, MAX_EXTENDED = 1_000_000, 16

Memory = Annotated[
    str,
    _INT_OR_STRING,
    Rule(
        f"type(self) == string && self.matches('{MEMORY_PATTERN}') && quantity(self).compareTo(quantity('1Mi')) >= 0",
        MEMORY_ADVICE,
    ),
]
Duration = Annotated[
    int | str,
    _INT_OR_STRING,
    Rule(
        f"type(self) == int ? self > 0 : self.matches('{_DURATION_PATTERN}') && self.matches('[1-9]')",
        "must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d",
    ),
]
Name = Annotated[
    str,
    Field(max_length=253),
    Rule(
        "self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')",
        "must be the name of a Kubernetes object: lower-case letters, digits, '-' and '.'",
    ),
]
NodeLabel = Annotated[
    str,
    Field(max_length=63),
    Rule(
        f"self == '' || self.matches('{LABEL_PATTERN}')",
        "must be the value of a Kubernetes label: letters, digits, '-', '_' and '.'",
    ),
]
Acl = Annotated[str, Field(max_length=MAX_ACL)]
Image = Annotated[
    str,
    Field(max_length=512),
    Rule("self.matches('^[!-~]+$')", "must be an image reference with no white space, such as busybox:1.37"),
]
Time = Annotated[str, WithJsonSchema({"type": "string", "format": "date-time"})]
Priority = Annotated[int, Field(ge=0, le=INT32_MAX)]


def between(least: int, most: int) -> Rule:
    """Gives the rule that a number is in this range, with both ends included."""
    return Rule(f"self >= {least} && self <= {most}", f"must be a whole number from {least} to {most}")


Amount = Annotated[int, between(1, MAX_AMOUNT)]
Extended = Annotated[
    dict[str, Amount],
    Field(max_length=MAX_EXTENDED),
    Rule("self.all(name, name.contains('/'))", "names need a domain, as nvidia.com/gpu has"),
]


def megabytes(quantity: str | float) -> int:
    """Converts a Kubernetes quantity of bytes to YARN's MB, and rounds up."""
    return math.ceil(Decimal(parse_quantity(str(quantity))) / 2**20)


def seconds(duration: int | str | None) -> int | None:
    """Converts a duration such as 1h30m to seconds."""
    if isinstance(duration, str):
        return sum(int(number) * _SECONDS[unit] for number, unit in re.findall("([0-9]+)([dhms])", duration))
    return duration


def to_time(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def from_time(text: str | None) -> float | None:
    return None if text is None else datetime.fromisoformat(text).timestamp()


class Bound(Model):
    """A limit on resources, in which each resource is optional."""

    memory: Memory | None = None
    """Memory, such as 64Gi. If unset, memory is not limited here."""
    vcores: Amount | None = None
    """Virtual cores. If unset, they are not limited here."""
    extended: Extended | None = None
    """Extended resources by name, such as nvidia.com/gpu."""

    def to_resource(self) -> Resource:
        named = {MEMORY: self.memory and megabytes(self.memory), VCORES: self.vcores}
        return Resource({name: amount for name, amount in named.items() if amount} | (self.extended or {}))


class Size(Bound):
    """The size of one container."""

    memory: Memory
    """Memory, such as 512Mi. It is both the request and the limit, and is rounded up to a whole Mi."""
    vcores: Amount = 1
    """Virtual cores. They become a CPU request, with no CPU limit."""

    @classmethod
    def of(cls, resource: Resource) -> Self:
        return cls.model_validate(Amounts.of(resource).to_json())


class Amounts(Model):
    """Amounts of resources, as a status reports them."""

    memory: str
    """Memory, in Mi."""
    vcores: int
    """Virtual cores."""
    extended: dict[str, int] | None = None
    """Extended resources by name."""

    @classmethod
    def of(cls, resource: Resource) -> Self:
        extended = {name: amount for name, amount in resource.items() if name not in (MEMORY, VCORES)}
        return cls(memory=f"{resource.get(MEMORY, 0)}Mi", vcores=resource.get(VCORES, 0), extended=extended or None)

    def to_resource(self) -> Resource:
        return Resource(self.extended, memory=megabytes(self.memory), vcores=self.vcores)


class Condition(Model):
    """A Kubernetes status condition."""

    type: str
    """What the condition is about."""
    status: Literal["True", "False"]
    """Whether the condition is true."""
    reason: str
    """The reason for the status, in one word."""
    message: str | None = None
    """If there is a fault, its cause and how to fix it."""
    last_transition_time: Time
    """When `status` last changed."""


Conditions = Annotated[
    list[Condition],
    Field(json_schema_extra={"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]}),
]
