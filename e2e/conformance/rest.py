"""Calls the REST API as one user, and notes the shape of answers, which must be the same on both clusters."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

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

    async def get(self, path: str, status: int = 200) -> Any:
        code, text = await self.call("GET", path)
        assert code == status, f"{path} gave {code}: {text[:500]}"
        return json.loads(text)

    def note(self, name: str, value: Any) -> Any:
        """Notes the shape of an answer, to compare between the clusters, and returns the answer."""
        self.shapes.update(shape(value, name))
        return value
