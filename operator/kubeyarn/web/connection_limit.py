"""Limits the connections from one address, which aiohttp does not. Anyone can connect, even without a token."""

import asyncio
from typing import cast

from aiohttp import web

from kubeyarn.refusal_log import Refusals

# This is higher than on the RPC ports, since all callers behind an Ingress or the API server share one address.
MAX_CONNECTIONS = 2048
_WHY = b"one address may have at most %d connections to this port\n" % MAX_CONNECTIONS
_REFUSAL = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s" % (len(_WHY), _WHY)


def _address(transport: asyncio.BaseTransport | None) -> object:
    return transport and (transport.get_extra_info("peername") or ("",))[0]


class ConnectionLimit(asyncio.Protocol):
    """Hands a new connection to aiohttp, or answers 503 and closes it if its address has too many."""

    def __init__(self, server: web.Server, refusals: Refusals) -> None:
        self._refusals = refusals
        self._server = server

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        address, others = _address(transport), self._server.connections
        if (
            len(others) >= MAX_CONNECTIONS
            and sum(_address(each.transport) == address for each in others) >= MAX_CONNECTIONS
        ):
            self._refusals.note("the connection", "", str(address), _WHY.decode().strip())
            cast(asyncio.Transport, transport).write(_REFUSAL)
            transport.close()
        else:
            transport.set_protocol(handler := self._server())
            handler.connection_made(transport)
