"""Amounts of memory, vcores and extended resources."""

from collections.abc import ItemsView, Iterator, Mapping

MEMORY = "memory"  # In MB, which to YARN is 2**20 bytes.
VCORES = "vcores"


class Resource(Mapping[str, int]):
    """Immutable amounts by name. As a size, a missing name is 0; as a limit, it is unlimited."""

    __slots__ = ("_amounts", "_hash")

    def __init__(self, amounts: Mapping[str, int] | None = None, /, **named: int) -> None:
        self._amounts = {**(amounts or {}), **named}
        self._hash: int | None = None

    def __getitem__(self, name: str) -> int:
        return self._amounts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._amounts)

    def __len__(self) -> int:
        return len(self._amounts)

    # Mapping has the next three, but goes through __getitem__ for each name, and the scheduler does little else.

    def __contains__(self, name: object) -> bool:
        return name in self._amounts

    def __eq__(self, other: object) -> bool:
        return self._amounts == (other._amounts if isinstance(other, Resource) else other)

    def items(self) -> ItemsView[str, int]:
        return self._amounts.items()

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self._amounts.items()))
        return self._hash

    def __repr__(self) -> str:
        return f"Resource({self._amounts})"

    def __add__(self, other: "Resource") -> "Resource":
        return self._plus(other, 1)

    def __sub__(self, other: "Resource") -> "Resource":
        return self._plus(other, -1)

    def _plus(self, other: "Resource", sign: int) -> "Resource":
        amounts = dict(self._amounts)
        for name, amount in other._amounts.items():
            amounts[name] = amounts.get(name, 0) + sign * amount
        return Resource({name: amount for name, amount in amounts.items() if amount})

    def of(self, name: str) -> int:
        return self._amounts.get(name, 0)

    def positive(self) -> "Resource":
        return Resource({name: amount for name, amount in self._amounts.items() if amount > 0})

    def fits(self, whole: "Resource") -> bool:
        return all(amount <= whole.of(name) for name, amount in self._amounts.items())

    def share_of(self, whole: "Resource") -> float:
        """By the dominant resource, among those that the whole has."""
        wholes = whole._amounts
        return max((amount / wholes[name] for name, amount in self._amounts.items() if wholes.get(name)), default=0)

    def least_share_of(self, whole: "Resource") -> float:
        """As a limit: by the resource that runs out first."""
        return min((self.of(name) / amount for name, amount in whole.items() if amount), default=1)

    def times_within(self, whole: "Resource") -> int:
        return max(min(whole.of(name) // amount for name, amount in self._amounts.items() if amount), 0)

    def times_needed_for(self, whole: "Resource") -> int:
        return max(-(-whole.of(name) // amount) for name, amount in self._amounts.items() if amount)

    def times(self, factor: float) -> "Resource":
        return Resource({name: int(amount * factor) for name, amount in self._amounts.items()})

    def percent(self, percent: float) -> "Resource":
        return Resource({name: int(amount * percent / 100) for name, amount in self._amounts.items()})

    def capped(self, limit: "Resource") -> "Resource":
        return Resource({name: min(amount, limit.get(name, amount)) for name, amount in self._amounts.items()})

    def at_least(self, other: "Resource") -> "Resource":
        return Resource({name: max(self.get(name, 0), other.get(name, 0)) for name in (*self, *other)})

    def excess(self, limit: "Resource", used: "Resource | None" = None) -> str | None:
        """The first resource of this size that would pass the limit on top of what is used."""
        limits, taken = limit._amounts, {} if used is None else used._amounts
        for name, amount in self._amounts.items():
            if amount and name in limits and amount + taken.get(name, 0) > limits[name]:
                return name
        return None

    def describe(self, name: str) -> str:
        amount = self.get(name, 0)
        if name == MEMORY:
            return f"{amount} MB"
        return f"{amount} vcore" if (amount, name) == (1, VCORES) else f"{amount} {name}"
