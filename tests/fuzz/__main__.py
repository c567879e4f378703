"""Fuzzes the targets whose names hold a word, or all. Each keeps its corpus, findings and log in build/fuzz/NAME/."""

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path

from tests.fuzz import TARGETS
from tests.harness.checkout import ROOT

MAX_INPUT_BYTES = 20 * 2**10  # Past the limit of a frame before a token is shown.
INPUT_SECONDS = 10
MAX_MEGABYTES = 1024


def _prepare(name: str, folder: Path) -> None:
    target = import_module(f"tests.fuzz.{name}")
    for part in ("corpus", "findings"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (folder / f"corpus/seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in target.WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))


def _last(pattern: str, log: str) -> int:
    return int([0, *re.findall(pattern, log, re.MULTILINE)][-1])


def _fuzz(name: str, *, seconds: int) -> bool:
    """Stops at the first finding. Gives whether there was none."""
    folder = Path("build/fuzz", name)
    _prepare(name, ROOT / folder)
    flags = {
        "max_total_time": seconds,
        "max_len": MAX_INPUT_BYTES,
        "timeout": INPUT_SECONDS,
        "rss_limit_mb": MAX_MEGABYTES,
        "dict": folder / "words",
        "artifact_prefix": f"{folder}/findings/",
        "print_final_stats": 1,
    }
    command = [sys.executable, "-m", "tests.fuzz.worker", name, *(f"-{flag}={value}" for flag, value in flags.items())]
    # Earlier findings are run first, so one that is not mended fails again at once.
    command += [f"{folder}/corpus", f"{folder}/findings"]
    with (ROOT / folder / "log").open("w+", errors="replace") as file:
        status = subprocess.run(command, cwd=ROOT, stdout=file, stderr=file, check=False).returncode
        file.seek(0)
        log = file.read()
    runs, rate = _last(r"^stat::number_of_executed_units: +(\d+)", log), _last(r"^stat::average\w+: +(\d+)", log)
    edges, findings = _last(r"^#\d+\s.* cov: (\d+)", log), re.findall(r"Test unit written to (\S+)", log)
    line = f"{name:<14}{runs:>10} runs {rate:>6}/s {edges:>5} edges  findings: {len(findings)}"
    if status:
        line += f"  {findings[0] if findings else f'the fuzzer ended with {status}'}; see {folder}/log"
    print(line, flush=True)
    return not status


def _positive(text: str) -> int:
    if (number := int(text)) < 1:  # To libFuzzer, 0 seconds are for ever.
        raise argparse.ArgumentTypeError("must be at least 1")
    return number


def main() -> int:
    parser = argparse.ArgumentParser("python -m tests.fuzz", description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--seconds", type=_positive, required=True, help="for each target")
    parser.add_argument("--jobs", type=_positive, default=1, help="how many targets run at once")
    flags = parser.parse_args()
    if not (names := [name for name in TARGETS if flags.word in name]):
        parser.error(f"no target's name holds {flags.word!r}; there are {', '.join(TARGETS)}")
    with ThreadPoolExecutor(flags.jobs) as pool:
        passed = list(pool.map(partial(_fuzz, seconds=flags.seconds), names))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
