"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from aiohttp import web

from kubeyarn.web.authentication import number

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int


def page_of(request: web.Request, items: Sequence[T], size: int) -> Page[T]:
    last = max(-(-len(items) // size), 1)
    current = min(number(request, "page", least=1) or 1, last)
    return Page(items[(current - 1) * size : current * size], current, last, len(items))
