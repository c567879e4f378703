"""Prints for the commands. Text from other people is never read as markup, and can never move the cursor."""

import json
import sys
import time
from collections.abc import AsyncIterable, Iterable, Sequence

import yaml
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.cli.options import Format
from kubeyarn.text import duration, inert

BAR_CELLS = 20
LONGEST_LINE = 2**16
_COLOURS = {
    "RUNNING": "blue",
    "SUCCEEDED": "green",
    "ACCEPTED": "yellow",
    "FAILED": "red",
    "LOST": "red",
    "UNHEALTHY": "red",
}


def console(*, stderr: bool = False) -> Console:
    """Gives a console to print on. Lines that go to a pipe are not wrapped."""
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=None if is_terminal else 10_000)


def show(*parts: RenderableType) -> None:
    for part in parts:
        console().print(part)


def as_data(value: object, output: Format) -> bool:
    """Prints the value if the format is JSON or YAML, and says whether it did."""
    if output is Format.JSON:
        print(json.dumps(value, indent=2))
    elif output is Format.YAML:
        print(yaml.safe_dump(value), end="")
    return output in (Format.JSON, Format.YAML)


def line(value: object) -> Text:
    """Gives the first line of a value, with control characters escaped."""
    return value if isinstance(value, Text) else Text(inert(str(value).partition("\n")[0]).replace("\t", " "))


def state(word: str) -> Text:
    """Gives the name of a state in its colour."""
    return Text(word, style=_COLOURS.get(word, ""))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    found = Table(box=None, pad_edge=False, header_style="bold", show_header=any(headings))
    for heading in headings:
        found.add_column(heading, overflow="fold", no_wrap=heading in ("ID", "CONTAINER", "SHARE", "STATE"))
    for row in rows:
        found.add_row(*map(line, row))
    return found


def bar(share: float, guarantee: float = 0) -> Text:
    """Draws a share from 0 to 1. The part that is borrowed beyond the guarantee is hatched."""
    used = min(max(round(share * BAR_CELLS), share > 0), BAR_CELLS)
    own = min(used, round(guarantee * BAR_CELLS)) if share > guarantee > 0 else used
    return Text.assemble(
        ("█" * own, "blue"), ("▒" * (used - own), "yellow"), ("·" * (BAR_CELLS - used), "dim"), f" {share:4.0%}"
    )


def age(body: Json) -> str:
    return duration(time.time() - (from_time(body["metadata"]["creationTimestamp"]) or 0))


def remark(text: str) -> None:
    """Prints to standard error, so that it does not mix with the containers' output in a pipe."""
    print(inert(text), file=sys.stderr, flush=True)


async def copy_out(chunks: AsyncIterable[bytes], prefix: str, *, raw: bool) -> None:
    """Prints a stream in whole lines, so that the output of several containers never mixes within a line."""
    rest = b""
    try:
        async for chunk in chunks:
            *lines, rest = (rest + chunk).split(b"\n")
            _write([each + b"\n" for each in lines], prefix, raw=raw)
            if len(rest) > LONGEST_LINE:
                _write([rest], prefix, raw=raw)
                rest = b""
    finally:
        _write([rest] if rest else [], prefix, raw=raw)


def _write(lines: list[bytes], prefix: str, *, raw: bool) -> None:
    data = b"".join(prefix.encode() + each.removesuffix(b"\n") + b"\n" if prefix else each for each in lines)
    if raw:
        sys.stdout.buffer.write(data)
    else:
        sys.stdout.write(inert(data.decode(errors="backslashreplace")))
    sys.stdout.flush()
