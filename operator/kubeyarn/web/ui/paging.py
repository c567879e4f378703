"""Splits a long list into pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from aiohttp import web

from kubeyarn.web.parameters import number

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """The items of one page, with its number, the number of the last page, and the length of the whole list."""

    items: Sequence[T]
    number: int
    last: int
    total: int
    is_whole: bool = True  # If not, the list goes on past `total`.


def page_number(request: web.Request) -> int:
    """Gives the number of the page that the query asks for, counted from 1."""
    return number(request, "page", least=1) or 1


def last_page(total: int, size: int) -> int:
    """Gives the number of the last page. Even an empty list has one."""
    return max(math.ceil(total / size), 1)


def page_of(request: web.Request, items: Sequence[T], size: int, *, is_whole: bool = True) -> Page[T]:
    """Gives the page that the query's `page` names, or the last one if there are fewer."""
    last = last_page(len(items), size)
    current = min(page_number(request), last)
    return Page(items[(current - 1) * size : current * size], current, last, len(items), is_whole)
