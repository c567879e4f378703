"""Renders the templates. Every value is escaped, since tenants choose names and diagnostics."""

import time
from pathlib import Path

import jinja2
from aiohttp import web
from markupsafe import Markup

from kubeyarn import text
from kubeyarn.core.records.endings import describe_exit
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.slices import paced
from kubeyarn.web.authentication import BACKEND_SLOT
from kubeyarn.web.ui.states import display_state

STATIC = Path(__file__).with_name("static")


def _inert(value: object) -> object:
    return text.inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__ or ""),
    autoescape=True,
    finalize=_inert,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "megabytes": text.megabytes,
    "duration": text.duration,
    "bytes": text.size,
    "resource": lambda name: name.capitalize() if name in (MEMORY, VCORES) else name,
    "state": display_state,
    "exit": describe_exit,
    "moment": lambda at: time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(at)),
    "percent": lambda share: f"{min(max(share, 0), 1):.2%}",
}


async def page(request: web.Request, name: str, /, *, status: int = 200, **values: object) -> web.Response:
    """Renders a page in slices. The values must not be the core's own collections, which change between slices."""

    def link(**changes: object) -> str:
        """Gives this page's URL with these changes to its query. It leads to page 1 unless `page` is among them."""
        query = {key: str(value) for key, value in {**request.query, "page": "", **changes}.items() if value}
        return str(request.rel_url.with_query(query))

    given = {"user": None, "message": "", "section": "", "now": time.time(), "link": link, "query": request.query}
    values["cluster"] = backend.cluster if (backend := request.app[BACKEND_SLOT].backend) else None
    pieces = _TEMPLATES.get_template(name).generate(given | values)
    return web.Response(text="".join([each async for each in paced(pieces)]), status=status, content_type="text/html")
