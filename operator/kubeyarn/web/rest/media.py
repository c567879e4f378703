"""Writes the REST API's answers, and reads its requests' bodies, as JSON or as XML.

Everything else works with JSON's values. Hadoop derives both forms from the same Java classes, so one maps to the
other: a field is an element, and a list repeats its field's element.
"""

import json
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat
from xml.sax.saxutils import escape

from aiohttp import web

from kubeyarn.api.model import Json
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.streaming import stream

# A submission, which is the deepest body, has six levels.
MAX_DEPTH = 16
# A body is read in one turn of the event loop. This allows for a submission with a few thousand files.
MAX_PARTS = 50_000
# A long list is streamed. The answer around it is written with this as the list's only item, and is then split there.
MARK: Json = {"mark": True}
_BATCH = 2**16
_XML_TYPES = "application/xml", "text/xml"
_NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class JavaType(str):
    """The name of an object's subclass. It is the field `type` in JSON, but an attribute in XML."""


def _json(_: str, value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _xml(name: str, value: object) -> str:
    if isinstance(value, list):
        return "".join(_xml(name, each) for each in value)
    if not isinstance(value, dict):
        text = value if isinstance(value, str) else json.dumps(value)
        return f"<{name}>{escape(_NOT_IN_XML.sub(chr(0xFFFD), text))}</{name}>"
    kind, attributes = value.get("type"), ""
    if isinstance(kind, JavaType):
        attributes = f' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="{kind}"'
    fields = "".join(_xml(key, each) for key, each in value.items() if not isinstance(each, JavaType))
    return f"<{name}{attributes}>{fields}</{name}>"


class MediaType(NamedTuple):
    """How to write JSON or XML."""

    header: str
    text: Callable[[str, object], str]  # This writes a field's value, or one item of a list.
    separator: str  # It stands between the items of a list.

    def document(self, root: str, value: Json, *, is_wrapped: bool = True) -> str:
        """Writes a whole answer. Hadoop leaves the root's name out of the JSON of some, which are not wrapped."""
        if self is XML:
            return '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>' + self.text(root, value)
        return self.text(root, {root: value} if is_wrapped else value)

    def around(self, text: str, name: str) -> tuple[str, str]:
        """Gives what comes before and after the MARK, which is in the list with this name."""
        before, _, after = text.partition(self.text(name, MARK))
        return before, after


JSON = MediaType("application/json;charset=utf-8", _json, ",")
XML = MediaType("application/xml;charset=utf-8", _xml, "")


def accepted(request: web.Request) -> MediaType:
    """Gives XML if the request's Accept header prefers that, and JSON otherwise."""
    weights = {}
    for entry in request.headers.get("Accept", "").lower().split(","):
        kind, weight = entry.partition(";")[0].strip(), re.search(r"; *q=([01]?\.?[0-9]*)", entry)
        with suppress(ValueError):
            weights[kind] = float(weight[1]) if weight else 1
    for_xml = max(weights.get(each, 0) for each in _XML_TYPES)
    if "application/json" in weights:
        return XML if for_xml > weights["application/json"] else JSON
    return XML if for_xml and for_xml >= weights.get("*/*", 0) else JSON


def answer(
    request: web.Request, root: str, value: Json, *, is_wrapped: bool = True, status: int = HTTPStatus.OK
) -> web.Response:
    media = accepted(request)
    body = media.document(root, value, is_wrapped=is_wrapped).encode()
    return web.Response(body=body, status=status, headers={"Content-Type": media.header})


async def answer_list(
    request: web.Request,
    root: str,
    name: str,
    items: AsyncIterator[Json],
    *,
    is_wrapped: bool = True,
    headers: Mapping[str, str] | None = None,
) -> web.StreamResponse:
    """Streams {root: {name: [items]}} in batches. As on Hadoop, an empty list is left out."""
    media = accepted(request)

    async def pieces() -> AsyncIterator[bytes]:
        if (first := await anext(items, None)) is None:
            yield media.document(root, {}, is_wrapped=is_wrapped).encode()
            return
        before, after = media.around(media.document(root, {name: [MARK]}, is_wrapped=is_wrapped), name)
        batch = bytearray((before + media.text(name, first)).encode())
        async for item in items:
            batch += (media.separator + media.text(name, item)).encode()
            if len(batch) > _BATCH:
                yield bytes(batch)
                batch.clear()
        yield bytes(batch) + after.encode()

    return await stream(request, pieces(), media.header, headers=headers)


def _refuse_doctype(*_: object) -> None:
    raise ValueError("it may not have a DOCTYPE")


def _parse_xml(data: bytes) -> ElementTree.Element:
    """Stops at a DOCTYPE, whose entities could make a small body stand for a huge one. ElementTree would read on."""
    parser, tree = expat.ParserCreate(), ElementTree.TreeBuilder()
    parser.StartDoctypeDeclHandler, parser.CharacterDataHandler = _refuse_doctype, tree.data
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.Parse(data, True)
    return tree.close()


def _from_xml(element: ElementTree.Element, depth: int = 0) -> object:
    """Gives an element's text, or else its children by name. A name that is repeated gives a list."""
    if depth > MAX_DEPTH:
        raise ValueError(f"it nests more than {MAX_DEPTH} deep")
    if not len(element):
        return element.text or ""
    fields = defaultdict(list)
    for child in element:
        fields[child.tag].append(_from_xml(child, depth + 1))
    return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}


async def body_of(request: web.Request) -> object:
    """Reads a request's body, which is XML if its Content-Type says so, and JSON otherwise."""
    data, is_xml = await request.read(), request.content_type in _XML_TYPES
    if data.count(b"<" if is_xml else b"{") > MAX_PARTS:
        raise Refusal(
            HTTPStatus.BAD_REQUEST, f"the body may have at most {MAX_PARTS} {'tags' if is_xml else 'objects'}"
        )
    try:
        return _from_xml(_parse_xml(data)) if is_xml else json.loads(data)
    except (ValueError, LookupError, RecursionError, expat.ExpatError) as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"the body is not {'XML' if is_xml else 'JSON'}: {error}") from error
