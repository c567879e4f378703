"""Calls the REST API as one user, and notes the shape of answers, which must be the same on both clusters."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import aiohttp

from kubeyarn.client import Configuration
from kubeyarn.hadoop import tunnel
from kubeyarn.hadoop.conf import site, site_files
from kubeyarn.hadoop.security import tokens


def shape(value: object, path: str = "") -> Iterator[str]:
    """Yields the path and type of each field."""
    yield f"{path}: {type(value).__name__}"
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from shape(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from shape(inner, f"{path}[]")


def xml_shape(element: ElementTree.Element, path: str = "") -> Iterator[str]:
    """Yields the path of each element, with its attributes."""
    yield f"{path}/{element.tag} {element.attrib or ''}"
    for child in element:
        yield from xml_shape(child, f"{path}/{element.tag}")


class Rest:
    """A REST client that signs in with a token if its user has one, and by name if not."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        configuration = Configuration.from_environment(environment)
        properties = site_files.properties(site_files.parse(Path(environment["HADOOP_CONF_DIR"], site.YARN_SITE)))
        token = configuration.credentials.find(tokens.CLIENT_KIND)
        self._base = f"http://{properties[site.WEB_ADDRESS]}/ws/v1/cluster/"
        self._headers = {"Accept": "application/json"} | ({tunnel.TOKEN: tokens.to_text(token)} if token else {})
        self._params = {} if token else {"user.name": configuration.user_name}
        self.shapes: set[str] = set()

    async def call(self, method: str, path: str, body: object = None) -> tuple[int, str]:
        async with aiohttp.request(
            method, self._base + path, params=self._params, headers=self._headers, json=body
        ) as answer:
            return answer.status, await answer.text()

    async def send(self, method: str, path: str, body: object = None, status: int = 200) -> Any:
        """Makes a call that must give this status, and gives its answer's JSON."""
        code, text = await self.call(method, path, body)
        assert code == status, f"{path} gave {code}: {text[:500]}"
        return json.loads(text) if text else None

    async def xml(self, method: str, path: str, body: str = "", status: int = 200) -> ElementTree.Element:
        """Makes a call in which both sides speak XML. An answer with no body gives an element with no name."""
        headers = self._headers | {"Accept": "application/xml", "Content-Type": "application/xml"}
        async with aiohttp.request(
            method, self._base + path, params=self._params, headers=headers, data=body or None
        ) as answer:
            text = await answer.text()
        assert answer.status == status, f"{path} gave {answer.status}: {text[:500]}"
        return ElementTree.fromstring(text) if text else ElementTree.Element("")

    def note_xml(self, element: ElementTree.Element) -> ElementTree.Element:
        self.shapes.update(xml_shape(element))
        return element

    async def get(self, path: str, status: int = 200) -> Any:
        return await self.send("GET", path, status=status)

    def note(self, name: str, value: Any) -> Any:
        """Notes the shape of an answer, to compare between the clusters, and returns the answer."""
        self.shapes.update(shape(value, name))
        return value
