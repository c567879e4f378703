"""The operator as a process of its own, started through its real command line."""

import gc
import json
import multiprocessing
import os
import time
from unittest import mock

from tests.harness.waiting import until

# Forking from a server that has the imports behind it makes a start take milliseconds, not seconds.
_FORK = multiprocessing.get_context("forkserver")
_FORK.set_forkserver_preload(["kubeyarn.cli.main", "kubeyarn.runtime.failures", "kubeyarn.runtime.tasks"])


def _main(arguments, log, constants, variables):
    from kubeyarn.cli.main import app

    # These two were most of a start's CPU: a collection that copies the pages shared with the server, and loading the
    # system's certificate authorities, which no test needs.
    gc.freeze()
    os.environ.update(variables, SSL_CERT_FILE=os.devnull)
    for name, value in constants.items():
        mock.patch(name, value).start()
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    app(arguments)


def stall(*_):
    """To put in place of one of the operator's functions. It keeps the loop computing for three seconds."""
    end = time.monotonic() + 3
    while time.monotonic() < end:
        pass


class Operator:
    """A test may change its `settings`, environment `variables` and `constants` (by dotted name) before a start."""

    def __init__(self, folder, name, *arguments):
        self.settings = {"capacity": {"memory": "64Gi", "vcores": 1000}, "maxAttempts": 10}
        self.constants, self.variables = {}, {}
        self.process = None
        self._config, self._log = folder / f"{name}.yaml", folder / f"{name}.log"
        self._log.touch()
        self._arguments = ["operator", f"--identity={name}", f"--config={self._config}", *arguments]

    @property
    def log(self):
        return self._log.read_text()

    def forget_log(self):
        self._log.write_text("")

    def spawn(self, *arguments, **settings):
        self.settings |= settings
        self._config.write_text(json.dumps(self.settings))
        given = [*self._arguments, *arguments], str(self._log), self.constants, self.variables
        process = _FORK.Process(target=_main, args=given, daemon=True)
        process.start()
        self.process = process

    def start(self, *arguments, **settings):
        runs = self.log.count("Serving")
        self.spawn(*arguments, **settings)
        until(lambda: self.log.count("Serving") > runs or not self.process.is_alive(), lambda: self.log)
        assert self.process.is_alive(), self.log

    def signal(self, number):
        os.kill(self.process.pid, number)

    def wait(self):
        until(lambda: not self.process.is_alive(), lambda: f"the operator to exit: {self.log}")
        return self.process.exitcode

    def kill(self):
        if self.process is not None:
            self.process.kill()  # Unlike os.kill, this allows for a process that has just died.
            self.wait()

    def restart(self, **settings):
        self.kill()
        self.start(**settings)
