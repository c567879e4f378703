"""Where this checkout is, and the programs and jars that its scripts install."""

import functools
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


@functools.cache
def _installed(script, name):
    return subprocess.run([ROOT / script, name], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def tool(name):
    """Gives the path of a program, which is installed first if need be."""
    return _installed("e2e/tools", name)


def jars_of(name):
    """Gives the folder of a set of released jars, which are fetched first if need be."""
    return _installed("e2e/jars", name)
