"""Submits master.py and waits for its end. Nodes need a python3 that has kubeyarn, as its own image does."""

import argparse
import asyncio
import base64
import shlex
import sys
from pathlib import Path

from kubeyarn.client import FinalStatus, Launch, Resource, Submission, YarnClient, YarnError

SOURCE = Path(__file__).with_name("master.py").read_bytes()


async def submit(flags: argparse.Namespace) -> bool:
    arguments = shlex.join([str(flags.count), str(flags.memory), flags.command])
    # The master is small enough to be sent in an environment variable, so it needs no shared storage.
    launch = Launch(
        f"base64 -d <<<$SOURCE >master.py; exec python3 master.py {arguments} ><LOG_DIR>/stdout 2><LOG_DIR>/stderr",
        environment={"SOURCE": base64.b64encode(SOURCE).decode()},
    )
    submission = Submission("shell", launch, Resource(memory=128, vcores=1), flags.queue, keep_containers=True)
    async with YarnClient() as yarn:
        identity = await yarn.submit(submission)
        print("submitted", identity, flush=True)
        report = await yarn.wait(identity)
    print(report.state, report.final_status, report.diagnostics)
    return report.final_status is FinalStatus.SUCCEEDED


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Run a shell command in each of several containers.")
    parser.add_argument("command")
    parser.add_argument("--count", type=int, default=2, choices=range(1, 100_001), metavar="N")
    parser.add_argument("--memory", type=int, default=64, help="of each container, in MB")
    parser.add_argument("--queue", default="default")
    try:
        sys.exit(not asyncio.run(submit(parser.parse_args())))
    except YarnError as error:
        sys.exit(str(error))
