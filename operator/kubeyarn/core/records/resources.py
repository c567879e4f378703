"""Amounts of memory, vcores and extended resources."""

from collections.abc import ItemsView, Iterator, Mapping

MEMORY = "memory"  # It is counted in MB, which to YARN is 2**20 bytes.
VCORES = "vcores"


class Resource(Mapping[str, int]):
    """Immutable amounts of resources, by name.

    A name that is missing means 0 if the value is used as a size, and unlimited if it is used as a limit.
    """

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

    # Mapping provides the next three methods too, but its versions are too slow for the scheduler's inner loops.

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
        """Gives the amount of one resource, or 0 if it is missing."""
        return self._amounts.get(name, 0)

    def positive(self) -> "Resource":
        """Keeps only the amounts that are above zero."""
        return Resource({name: amount for name, amount in self._amounts.items() if amount > 0})

    def fits(self, whole: "Resource") -> bool:
        """Whether every amount is within `whole`, which is taken as a size and not as a limit."""
        return all(amount <= whole.of(name) for name, amount in self._amounts.items())

    def share_of(self, whole: "Resource") -> float:
        """Gives the dominant share: the largest fraction that this takes of any resource that `whole` has."""
        wholes = whole._amounts
        return max((amount / wholes[name] for name, amount in self._amounts.items() if wholes.get(name)), default=0)

    def least_share_of(self, whole: "Resource") -> float:
        """Gives the smallest fraction of any resource of `whole`, which is where this runs out first as a limit."""
        return min((self.of(name) / amount for name, amount in whole.items() if amount), default=1)

    def times_within(self, whole: "Resource") -> int:
        """Gives how many of this size fit in `whole`."""
        return max(min(whole.of(name) // amount for name, amount in self._amounts.items() if amount), 0)

    def times_needed_for(self, whole: "Resource") -> int:
        """Gives how many of this size it takes to cover `whole`."""
        return max(-(-whole.of(name) // amount) for name, amount in self._amounts.items() if amount)

    def times(self, factor: float) -> "Resource":
        return Resource({name: int(amount * factor) for name, amount in self._amounts.items()})

    def percent(self, percent: float) -> "Resource":
        return Resource({name: int(amount * percent / 100) for name, amount in self._amounts.items()})

    def capped(self, limit: "Resource") -> "Resource":
        """Lowers each amount to the limit, where the limit names that resource."""
        return Resource({name: min(amount, limit.get(name, amount)) for name, amount in self._amounts.items()})

    def at_least(self, other: "Resource") -> "Resource":
        """Gives the larger of the two amounts of each resource."""
        return Resource({name: max(self.get(name, 0), other.get(name, 0)) for name in (*self, *other)})

    def excess(self, limit: "Resource", used: "Resource | None" = None) -> str | None:
        """Names the first resource in which this size, added to `used`, would exceed the limit."""
        limits, taken = limit._amounts, {} if used is None else used._amounts
        for name, amount in self._amounts.items():
            if amount and name in limits and amount + taken.get(name, 0) > limits[name]:
                return name
        return None

    def describe(self, name: str) -> str:
        """Writes the amount of one resource for a message, such as "512 MiB" or "2 vcores"."""
        amount = self.get(name, 0)
        if name == MEMORY:
            return f"{amount} MiB"
        return f"{amount} vcore" if (amount, name) == (1, VCORES) else f"{amount} {name}"
