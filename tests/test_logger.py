import asyncio
import logging
import subprocess
import sys

import pytest

from kubeyarn import refusal_log


async def test_a_refusal_that_repeats_leaves_one_line_a_minute_and_the_rest_are_counted(caplog, monkeypatch):
    monkeypatch.setattr(refusal_log, "WINDOW_SECONDS", 0)
    refusals = refusal_log.Refusals()
    for repeats in (3, 1):
        for _ in range(repeats):
            refusals.note("the login", "ann", "192.0.2.1", "the token has expired")
        await asyncio.sleep(0.01)
    line = "Refused the login to 'ann' at 192.0.2.1: the token has expired"
    assert caplog.messages == [line, "2 more refusals were not logged, since they were repeats or too many", line]


async def test_one_address_cannot_hide_the_refusals_of_another_and_many_cannot_flood_the_log(caplog):
    refusals = refusal_log.Refusals()
    for number in range(1000):
        refusals.note("the login", f"name-{number}", "192.0.2.1", "x" * 10_000)
    refusals.note("the login", "", "192.0.2.2", "no token")
    others = caplog.messages[refusal_log.MOST_FOR_AN_ADDRESS :]
    assert others == ["Refused the login to an unnamed caller at 192.0.2.2: no token"]
    for number in range(1000):
        refusals.note("the login", "", f"2001:db8::{number}", "no token")
    assert len(caplog.messages) == refusal_log.MOST_IN_ALL and max(map(len, caplog.messages)) < 1000
    assert {each.levelno for each in caplog.records} == {logging.WARNING}


def test_a_message_is_one_inert_line_and_libraries_do_not_log_at_debug():
    program = (
        "import logging; from kubeyarn import logger; logger.configure(logger.Level.DEBUG);"
        "logging.getLogger('kubeyarn.any').debug('%s', 'a\\r\\nERROR \\x1b[2J'); "
        "logging.getLogger('kopf').debug('a token')"
    )
    [line] = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stderr.splitlines()
    assert line.endswith(r" DEBUG a\r\nERROR \x1b[2J")


@pytest.mark.parametrize("module", ["agent", "logs", "shuffle"])
def test_each_server_names_the_levels_that_it_takes(module):
    command = [sys.executable, "-m", f"kubeyarn.{module}", "--log-level=loud"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2 and "{debug,info,warning,error}" in result.stderr and "'loud'" in result.stderr
