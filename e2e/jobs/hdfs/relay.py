"""relay.py ADDRESS PORT...: passes connections on to the same port of loopback."""

import asyncio
import contextlib
import sys


async def copy(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(2**20):
            writer.write(data)
            await writer.drain()


async def relay(reader, writer):
    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", writer.get_extra_info("sockname")[1])
    await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))


async def main(address, *ports):
    servers = [await asyncio.start_server(relay, address, int(port)) for port in ports]
    await asyncio.gather(*(server.serve_forever() for server in servers))


asyncio.run(main(*sys.argv[1:]))
