import asyncio
import functools
import inspect

import pytest

# Only bounds a failing test, which would otherwise wait for ever.
PATIENCE = 120


@pytest.fixture
def anyio_backend():
    return "asyncio"


def pytest_itemcollected(item):
    if inspect.iscoroutinefunction(test := item.obj):

        @functools.wraps(test)
        async def bounded(**fixtures):
            async with asyncio.timeout(PATIENCE):
                await test(**fixtures)

        item.obj = bounded
