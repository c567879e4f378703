"""The log store's HTTP server. Agents upload their containers' files, and the operator uploads consoles and reads."""

import asyncio
import hmac
import json
import logging
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from aiohttp import web
from aiohttp.typedefs import Handler

from kubeyarn.core.records import logs
from kubeyarn.core.records.logs import FINISHED
from kubeyarn.history.store import collector
from kubeyarn.logs.appending import Appender
from kubeyarn.logs.parts import POSITION, Part, logs_in
from kubeyarn.logs.store import FAILURES, Full, LogStore
from kubeyarn.refusal_log import Refusals

log = logging.getLogger(__name__)

CHUNK = 2**18
# This allows for the notice that an agent puts before a file that it has cut.
_SLACK = 128
_WRITES = "PUT", "PATCH"


def _part(name: str, pattern: str) -> str:
    """Gives one segment of a route, which must match the pattern."""
    return f"/{{{name}:{pattern}}}"


_APPLICATION = "/logs" + _part("application", "application_[0-9_]{3,40}")
_FOLDER = _APPLICATION + _part("uid", "[0-9a-f-]{1,64}")
_CONTAINER = _FOLDER + _part("container", "container_[0-9e_]{7,80}")
_LOG_FOLDER = _CONTAINER + _part("node", logs.NODE)
_FILE = _LOG_FOLDER + _part("name", logs.NAME)


def _path(request: web.Request) -> str:
    return "/".join(request.match_info.values())


class Server:
    """Routes requests to the store. A file's path is /logs/APPLICATION/UID/CONTAINER/NODE/NAME."""

    def __init__(self, store: LogStore, key: Callable[[], bytes], file_size: int) -> None:
        self._store, self._key, self._file_size = store, key, file_size
        self._appender = Appender(store, file_size)
        self._refusals = Refusals()
        self._writing = asyncio.Semaphore(8)  # Each write takes some MB of memory.
        self.app = web.Application(middlewares=[self._guard], client_max_size=2 * logs.PIECE)
        self.app.add_routes(
            [
                *(web.get(prefix, self._list) for prefix in (_APPLICATION, _FOLDER, _CONTAINER)),
                web.put(f"{_FOLDER}/{logs.ABOUT}", self._describe),
                web.get(_FOLDER + _part("name", logs.ABOUT), self._about),
                web.put(_FILE, self._put),
                web.patch(_FILE, self._append),
                web.put(_LOG_FOLDER + _part("name", FINISHED), self._finish),
                web.get(f"{_CONTAINER}/{POSITION}", self._progress),
                web.get(_FILE, self._get),
            ]
        )

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Checks the upload token, and turns the store's errors into HTTP statuses.

        The operator's token allows everything. An agent's only writes to its container's folder, and not the console.
        """
        if request.path.startswith(collector.PATH):
            return await handler(request)  # The timeline collector has tokens of its own.
        is_agents = request.method in _WRITES and request.match_info.get("name", logs.CONSOLE) != logs.CONSOLE
        log_folders = ["", _path(request).rpartition("/")[0]] if is_agents else [""]
        authorization, key = request.headers.get("Authorization", "").encode(errors="replace"), self._key()
        if not any(
            hmac.compare_digest(authorization, f"Bearer {logs.upload_token(key, each)}".encode())
            for each in log_folders
        ):
            raise self._refused(request, web.HTTPUnauthorized(text="the upload token is not one for this"))
        log.debug("%s sent %s %s", request.remote, request.method, request.path)
        try:
            return await handler(request)
        except ConnectionError:
            raise web.HTTPBadRequest(text="the file did not come whole") from None
        except Full as error:
            raise self._refused(request, web.HTTPForbidden(text=str(error))) from None
        except FAILURES as error:
            if isinstance(error, FileNotFoundError) and request.method not in _WRITES:
                raise web.HTTPNotFound(text="there is no such log") from None
            why = str(error).partition("\n")[0]
            log.warning("%s %s failed: %s", request.method, request.path, why)
            raise web.HTTPInsufficientStorage(text=why) from None

    def _refused(self, request: web.Request, answer: web.HTTPError) -> web.HTTPError:
        self._refusals.note(f"{request.method} {request.path}", "", request.remote or "", answer.text)
        return answer

    async def _list(self, request: web.Request) -> web.Response:
        """Answers with a line of JSON for each file, in order. For a bare id, it lists only each about.json."""
        found = await (self._store.listing if "uid" in request.match_info else self._store.abouts)(_path(request))
        files = await asyncio.to_thread(logs_in, found)
        rows = ([path, each.size, each.changed_at, each.is_whole] for path, each in sorted(files.items()))
        return web.Response(text="".join(f"{json.dumps(row)}\n" for row in rows))

    async def _describe(self, request: web.Request) -> web.Response:
        await self._store.describe(_path(request), await request.read())
        return web.Response(status=204)

    async def _about(self, request: web.Request) -> web.Response:
        return web.Response(body=await self._store.read(_path(request)))

    async def _get(self, request: web.Request) -> web.StreamResponse:
        path, skip = _path(request), request.http_range.start or 0
        if (found := logs_in(await self._store.listing(path.rpartition("/")[0])).get(path)) is None:
            raise FileNotFoundError(path)
        if "end" in request.query:
            found = found.up_to(int(request.query["end"]))
        response = web.StreamResponse()
        with suppress(ConnectionError):
            await response.prepare(request)
            for each in found.as_read() if request.method == "GET" else ():
                size = each.size if isinstance(each, Part) else len(each)
                if skip < size:
                    await (self._send(response, each, skip) if isinstance(each, Part) else response.write(each[skip:]))
                skip = max(skip - size, 0)
        return response

    async def _send(self, response: web.StreamResponse, part: Part, start: int) -> None:
        async for chunk in (await self._store.get(part.path, start, part.size)).stream(min_chunk_size=CHUNK):
            await response.write(bytes(chunk))

    async def _append(self, request: web.Request) -> web.Response:
        """Appends a piece. Each piece of a console says where its copy goes on, except for the last."""
        path, offset, position = _path(request), request.headers.get(logs.OFFSET, ""), request.query.get("position")
        if not (offset.isascii() and offset.isdigit() and len(offset) <= 15):
            raise web.HTTPBadRequest(text=f"a piece needs its {logs.OFFSET}")
        piece, is_console = await request.read(), request.match_info["name"] == logs.CONSOLE
        async with self._writing:
            # Without a mark the console would look complete, so the mark is written first.
            if is_console and position is not None and not int(offset):
                await self._store.mark(path + POSITION, b"0 ")
            await self._appender.append(path, int(offset), piece)
            if is_console:
                mark = None if position is None else f"{int(offset) + len(piece)} {position}".encode()
                await self._store.mark(path + POSITION, mark)
        return web.Response(status=204)

    async def _finish(self, request: web.Request) -> web.Response:
        """Marks that an agent has sent all its files."""
        await self._store.mark(_path(request), b"")
        return web.Response(status=204)

    async def _progress(self, request: web.Request) -> web.Response:
        """Says how far the uploads of a container's logs have come."""
        paths = {each["path"].rpartition("/")[2]: each["path"] for each in await self._store.listing(_path(request))}
        mark = paths.get(logs.CONSOLE + POSITION)
        offset, _, position = (await self._store.read(mark)).decode().partition(" ") if mark else ("0", "", "")
        has_console = any(name.partition("@")[0] == logs.CONSOLE for name in paths)
        progress = {"offset": int(offset), "position": position, "has_console": has_console and not mark}
        return web.json_response(progress | {"has_files": FINISHED in paths})

    async def _put(self, request: web.Request) -> web.Response:
        """Stores a whole file, and keeps only its end if it is too long.

        The agents of the last release send their files in this way, and they run on through an upgrade.
        """
        most, length = self._file_size + _SLACK, 0
        with tempfile.SpooledTemporaryFile(CHUNK) as ring, tempfile.SpooledTemporaryFile(CHUNK) as file:
            async for chunk in request.content.iter_chunked(min(CHUNK, most)):
                for piece in (chunk[: most - length % most], chunk[most - length % most :]):
                    ring.seek(length % most)
                    length += ring.write(piece)
            async with self._writing:
                size = await asyncio.to_thread(_unwind, ring, length, most, file)
                await self._store.put(_path(request), file, size)
        if request.match_info["name"] != logs.CONSOLE:
            await self._store.mark(f"{_path(request).rpartition('/')[0]}/{FINISHED}", b"")
        return web.Response(status=204)


def _unwind(ring: IO[bytes], length: int, most: int, file: IO[bytes]) -> int:
    """Copies a ring buffer to `file`, oldest byte first, with a notice if any were overwritten. Gives the size."""
    if length > most:
        file.write(logs.cut_notice(length - most))
        ring.seek(oldest := length % most)
        shutil.copyfileobj(ring, file)
        ring.truncate(oldest)
    ring.seek(0)
    shutil.copyfileobj(ring, file)
    size = file.tell()
    file.seek(0)
    return size
