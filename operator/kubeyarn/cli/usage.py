"""The command `usage`, which says who has used how much, for chargeback."""

import csv
import sys

from kubeyarn.api.model import Json
from kubeyarn.cli import history, terminal
from kubeyarn.cli.options import Format, ReportFormat
from kubeyarn.cli.session import Session
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.text import inert

_CSV_HEADINGS = {MEMORY: "memory_mib_seconds", VCORES: "vcore_seconds"}
_HEADINGS = {MEMORY: "GIB-HOURS", VCORES: "VCORE-HOURS"}


def _cell(text: str) -> str:
    """Escapes a name for CSV, since a spreadsheet would run one that begins like a formula."""
    return f"'{inert(text)}" if text.lstrip().startswith(("=", "+", "-", "@")) else inert(text)


def _hours(row: Json, resource: str) -> str:
    return f"{row['resourceSeconds'].get(resource, 0) / 3600 / (1024 if resource == MEMORY else 1):,.2f}"


async def show(session: Session, by: list[str], since: str, until: str | None, output: ReportFormat) -> None:
    times = {"since": history.moment(since, "--since"), "until": history.moment(until, "--until")}
    answer = await session.get(f"/ws/v1/kubeyarn/usage?{history.query(by=','.join(by), **times)}")
    rows, by = sorted(answer["usage"], key=lambda row: -row["resourceSeconds"].get(MEMORY, 0)), answer["by"]
    resources = [MEMORY, VCORES, *sorted({name for row in rows for name in row["resourceSeconds"]} - {MEMORY, VCORES})]
    if output is ReportFormat.CSV:
        sheet = csv.writer(sys.stdout)
        sheet.writerow([*by, *(_CSV_HEADINGS.get(each, f"{each}_seconds") for each in resources)])
        for row in rows:
            sheet.writerow(
                [*(_cell(row[each]) for each in by), *(row["resourceSeconds"].get(each, 0) for each in resources)]
            )
    elif not terminal.as_data(answer, Format(output)):
        terminal.remark(f"From {answer['since']} until {answer['until']}{'' if rows else ', you may see no usage'}.")
        headings = [*map(str.upper, by), *(_HEADINGS.get(each, f"{each.upper()}-HOURS") for each in resources)]
        cells = ([*(row[each] for each in by), *(_hours(row, each) for each in resources)] for row in rows)
        terminal.show(*([terminal.table(headings, cells)] if rows else []))
