"""Runs the programs of tests/java against Hadoop's stock client jars."""

import functools
import subprocess

from tests.harness.checkout import ROOT, jars_of, tool


@functools.cache
def launcher(jars="client"):
    return [tool("java"), "-XX:TieredStopAtLevel=1", "-Xshare:auto", "-cp"], ":".join(
        f"{jars_of(each)}/*" for each in jars.split()
    )


def java(program, *arguments, environment=None, check=True, jars="client"):
    """`program` is a file of tests/java, or else one of Hadoop's own classes."""
    command, jars = launcher(jars)
    environment = environment or {}
    path = f"{environment['HADOOP_CONF_DIR']}:{jars}" if environment else jars
    main = ROOT / "tests/java" / program if program.endswith(".java") else program
    result = subprocess.run(
        [*command, path, main, *map(str, arguments)],
        env=environment,
        capture_output=True,
        text=True,
        timeout=180,
        check=False,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def facts(result):
    """The lines of the form name=value."""
    return dict(line.split("=", 1) for line in result.stdout.splitlines() if "=" in line)
