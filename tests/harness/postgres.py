"""A real PostgreSQL on loopback, with a password made for this run."""

import contextlib
import itertools
import os
import secrets
import signal
import subprocess
from pathlib import Path

import psycopg

from tests.harness.checkout import tool
from tests.harness.ports import free_port
from tests.harness.waiting import until

# PostgreSQL refuses to run as root, so root runs it in a namespace where it has another number.
NOT_ROOT = [] if os.geteuid() else ["unshare", "--user", "--map-user=1000"]


class Postgres:
    def __init__(self, folder):
        self._folder, self._port, self._password = folder, free_port(), secrets.token_hex(8)
        self._programs, self._numbers, self._process = Path(tool("postgres")).parent, itertools.count(), None
        (folder / "password").write_text(self._password)
        flags = (
            "--username=kubeyarn",
            f"--pwfile={folder}/password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-sync",
        )
        subprocess.run([*NOT_ROOT, self._programs / "initdb", *flags, folder / "data"], check=True, capture_output=True)

    def _uri(self, name):
        return f"postgresql://kubeyarn:{self._password}@127.0.0.1:{self._port}/{name}"

    def _answers(self):
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self._uri("postgres")):
            return True

    def start(self):
        flags = "-D", self._folder / "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", ""
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen([*NOT_ROOT, self._programs / "postgres", *flags], stderr=log)
        until(self._answers, (self._folder / "log").read_text)

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    @contextlib.contextmanager
    def running(self):
        self.start()
        try:
            yield self
        finally:
            self.stop()

    def new_database(self):
        """Gives a file with its URI."""
        name = f"history_{next(self._numbers)}"
        with psycopg.connect(self._uri("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        (file := self._folder / name).write_text(self._uri(name))
        return file
