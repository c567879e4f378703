"""The size of a group's containers, which is validated in another way than other sizes are.

When Kubernetes 1.33 estimates a rule's cost, it assumes that a field which may be a number or a string is 3 MB long,
whatever its maxLength. So it refuses a CRD with a rule that reads such a field in all 32 groups. Instead, a pattern
checks the form, and each of several rules reads eight groups.
"""

from typing import Annotated

from pydantic import WithJsonSchema

from kubeyarn.api.model import Rule
from kubeyarn.api.values import MEMORY_ADVICE, Size

_AT_ONCE = 8
_PATTERN = "^0*([1-9][0-9]{0,6}([.][0-9]{1,6})?[MGT]i?|0[.][0-9]{1,6}[GT]i?|[1-9][0-9]{3,6}([.][0-9]{1,6})?(Ki|k))$"


class GroupSize(Size):
    """The size of one container."""

    memory: Annotated[
        str,
        WithJsonSchema({"x-kubernetes-int-or-string": True, "maxLength": 32, "pattern": _PATTERN}),
        Rule("type(self) in [string]", MEMORY_ADVICE),  # With `==`, it would count as reading the field.
    ]
    """Memory, such as 512Mi. It is both the request and the limit, and is rounded up to a whole Mi."""


def memory_rules(most_groups: int) -> list[Rule]:
    """Gives the rules that check each group's memory, which go on the list of groups."""
    memory = "self[index].resources.memory"
    is_right = (
        f"type({memory}) in [int] || {memory}.matches('\\\\D$') && isQuantity({memory}) "
        f"&& quantity({memory}).compareTo(quantity('1Mi')) >= 0"
    )
    return [
        Rule(
            f"{[*range(first, first + _AT_ONCE)]}.all(index, index >= size(self) || {is_right})",
            f"memory {MEMORY_ADVICE}",
        )
        for first in range(0, most_groups, _AT_ONCE)
    ]
