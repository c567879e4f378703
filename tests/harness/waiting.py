"""Waits for what comes true only eventually."""

import time

PATIENCE = 60
# Bounds a whole test that would otherwise wait for ever. A test is many waits and commands, and on a busy machine
# they add up to several times the patience for one.
WHOLE_TEST_PATIENCE = 5 * PATIENCE


def until(probe, what="", patience=PATIENCE, pause=0.03):
    """The probe's first true answer. The patience only bounds a failing test; no test measures time."""
    deadline = time.monotonic() + patience
    while not (answer := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what() if callable(what) else what or probe}"
        time.sleep(pause)
    return answer


def matches(actual, wanted):
    """Whether `actual` has all that `wanted` has. A callable stands for a test of the value."""
    if isinstance(wanted, dict):
        return isinstance(actual, dict) and all(matches(actual.get(key), value) for key, value in wanted.items())
    return wanted(actual) if callable(wanted) else actual == wanted


def says(*phrases):
    return lambda text: all(phrase in (text or "") for phrase in phrases)
