"""A file that containers, masters and clients append to, in the folder that the nodes share.

It is the checker's source of truth about what really ran.
"""

import json
import os
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


class Journal:
    """Reads and appends lines of JSON. The field `what` of each says what happened."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "journal"
        self._entries: list[Entry] = []
        self._offset = 0

    def write(self, what: str, **details: object) -> None:
        """Appends in a single write, so that lines neither mix nor are cut short by a kill."""
        file = os.open(self._path, os.O_WRONLY | os.O_APPEND)
        try:
            os.write(file, json.dumps({"what": what, **details}).encode() + b"\n")
        finally:
            os.close(file)

    def read(self) -> list[Entry]:
        """Gives all entries. Each line is parsed only once, since this is called every second beside the work."""
        with self._path.open("rb") as file:
            file.seek(self._offset)
            for line in file.read().split(b"\n")[:-1]:
                self._entries.append(json.loads(line))
                self._offset += len(line) + 1
        return list(self._entries)

    def script(self, seconds: int, code: str) -> str:
        """Gives a container's shell script. It has no double quotes, since YARN's launch script would remove them."""

        def note(what: str, more: str = "") -> str:
            line = f'{{"what": "{what}", "container": "%s", "index": "%s", "code": "%s"}}\\n'.replace('"', r"\042")
            return f"printf '{line}' $CONTAINER_ID ${{KUBEYARN_INDEX:-none}} {more or 'none'} >>{self._path}"

        return f"{note('began')}; sleep {seconds}; {note('exited', code)}; exit {code}"
