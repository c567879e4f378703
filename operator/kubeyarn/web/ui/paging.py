"""Splits a long list into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from aiohttp import web

from kubeyarn.web.authentication import number

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """The items of one page, with its number, the number of the last page, and the length of the whole list."""

    items: Sequence[T]
    number: int
    last: int
    total: int
    is_whole: bool = True  # If not, the list goes on past `total`.


def page_of(request: web.Request, items: Sequence[T], size: int, *, is_whole: bool = True) -> Page[T]:
    """Gives the page that the query's `page` names, or the last one if there are fewer."""
    last = max(-(-len(items) // size), 1)
    current = min(number(request, "page", least=1) or 1, last)
    return Page(items[(current - 1) * size : current * size], current, last, len(items), is_whole)
