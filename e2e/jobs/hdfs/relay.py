"""relay.py ADDRESS PORT...: passes connections on to the same port of loopback.

While /tmp/dead exists, the first DataNode that is called never answers. That file gets a line for each call to it.
"""

import asyncio
import contextlib
import sys
from pathlib import Path

DEAD, DATANODES = Path("/tmp/dead"), ("9865", "9866")


async def copy(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(2**20):
            writer.write(data)
            await writer.drain()


def is_dead(port):
    if port not in DATANODES or not DEAD.exists():
        return False
    calls = [*DEAD.read_text().split(), port]
    if calls[0] != port:
        return False
    DEAD.write_text("\n".join(calls))
    return True


async def relay(reader, writer):
    if not (first := await reader.read(2**20)):  # The readiness probe sends nothing.
        writer.close()
        return
    if is_dead(port := str(writer.get_extra_info("sockname")[1])):
        await reader.read()
        return
    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
    far_writer.write(first)
    await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))


async def main(address, *ports):
    servers = [await asyncio.start_server(relay, address, int(port)) for port in ports]
    await asyncio.gather(*(server.serve_forever() for server in servers))


asyncio.run(main(*sys.argv[1:]))
