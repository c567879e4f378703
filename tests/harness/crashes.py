"""Kills an operator after chosen writes, and records what the API server saw."""

import contextlib
import signal
from collections import defaultdict

from tests.harness.background import in_background


class History:
    """Every version of every pod, container and application."""

    def __init__(self):
        self.versions = defaultdict(lambda: defaultdict(list))
        self.deleted = set()

    def note(self, change, body):
        self.versions[body["kind"]][body["metadata"]["uid"]].append(body)
        if change == "DELETED":
            self.deleted.add(body["metadata"]["uid"])

    def is_complete(self):
        return all(uid in self.deleted for objects in list(self.versions.values()) for uid in list(objects))


def first_version(versions, holds):
    return min((int(each["metadata"]["resourceVersion"]) for each in versions if holds(each)), default=float("inf"))


@contextlib.contextmanager
def supervised(site, dies_after):
    """Kills the operator when `dies_after` says so of its writes so far, and starts it again."""
    deaths = []

    def after_write(method, path):
        if not dies_after(site.proxy.writes):
            return False
        deaths.append((method, path))
        site.operator.process.kill()
        site.proxy.cut()
        return True

    def supervise(done):
        while not done.wait(0.01):
            if site.operator.process.exitcode == -signal.SIGKILL:
                site.operator.spawn()

    site.proxy.after_write = after_write
    site.operator.spawn(maxEndedContainers=1)
    with in_background(supervise):
        try:
            yield deaths
        finally:
            site.proxy.after_write = lambda method, path: False


def kind_of(write):
    method, path = write
    return method, path.split("/namespaces/")[-1].split("/")[1], path.endswith("/status")
