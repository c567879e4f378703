"""Builds YARN's directory layout and launch script.

The script runs in `main` and makes the links there, so the agent follows none of them.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from kubeyarn.core.records.ids import ContainerId, NodeId
from kubeyarn.core.records.logs import PRELAUNCH
from kubeyarn.hadoop.frameworks import ADDRESS_VARIABLES

# The agent cannot see which Java the image has. The first flag lets one that is too old skip the rest.
_ADD_OPENS = (
    "-XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.lang=ALL-UNNAMED "
    "--add-exports=java.base/sun.net.dns=ALL-UNNAMED --add-exports=java.base/sun.net.util=ALL-UNNAMED"
)
_LOG_DIR = re.compile(r"<LOG_DIR>|\bLOG_DIRS\b")
_REFERENCE = re.compile(r"\$\{?#?([A-Za-z_][A-Za-z0-9_]*)")


@dataclass(frozen=True)
class Layout:
    """A container's paths, as on a NodeManager. `main` can write under `data`, and only read under `control`."""

    control: Path
    data: Path
    user: str
    container: ContainerId

    @property
    def user_dir(self) -> Path:
        # Frameworks split lists of paths at commas and colons, which Kubernetes' user names may hold.
        return self.data / "local/usercache" / re.sub(r"[^\w.@-]|^\.", "_", self.user, flags=re.ASCII)[:200]

    @property
    def local_dir(self) -> Path:
        return self.user_dir / "appcache" / str(self.container.attempt.application)

    @property
    def work_dir(self) -> Path:
        return self.local_dir / str(self.container)

    @property
    def log_dir(self) -> Path:
        return self.data / "logs" / str(self.container.attempt.application) / str(self.container)

    @property
    def configuration(self) -> Path:
        return self.control / "conf"

    @property
    def script(self) -> Path:
        return self.control / "launch_container.sh"

    @property
    def tokens(self) -> Path:
        return self.control / "container_tokens"

    def share_with_agent(self) -> None:
        """Lets the agent read the shuffle output in the local directory, which may be for its user and group alone.

        The setgid bit gives the files the agent's group, as they get the NodeManager's on YARN.
        """
        self.local_dir.chmod(0o2777)


def expanded(text: str, layout: Layout) -> str:
    """Replaces the markers that YARN allows in a command or a variable, such as <LOG_DIR> and {{NAME}}."""
    markers = {"<LOG_DIR>": str(layout.log_dir), "<CPS>": ":", "<ADD_OPENS>": _ADD_OPENS, "{{": "$", "}}": ""}
    for marker, meaning in markers.items():
        text = text.replace(marker, meaning)
    return text


def _in_order(environment: Mapping[str, str]) -> list[str]:
    """Sorts the names so that a variable comes after those that it refers to. With a cycle, it sorts by name."""
    names = sorted(environment)
    needs = {
        name: [each for each in _REFERENCE.findall(environment[name]) if each != name and each in environment]
        for name in names
    }
    with suppress(CycleError):
        return list(TopologicalSorter(needs).static_order())
    return names


def launch_script(
    layout: Layout,
    node: NodeId,
    pod_host: str,
    given: Mapping[str, str],
    environment: Mapping[str, str],
    links: Mapping[str, Path],
    command: Sequence[str],
    arguments: Sequence[str],
) -> str:
    """Gives the text of launch_container.sh.

    As on YARN, `command` and `environment` are shell text in double quotes. Everything else is taken literally,
    including the operator's variables in `given`, and `arguments`, which replace `command` if there are any.
    """

    def quoted(value: object) -> str:
        return shlex.quote(str(value))

    work = layout.work_dir
    own = {
        "CONTAINER_ID": layout.container,
        "NM_HOST": node.host,
        "NM_PORT": node.port,
        "NM_HTTP_PORT": node.port,
        "LOCAL_DIRS": layout.local_dir,
        "LOCAL_USER_DIRS": f"{layout.user_dir}/",
        "LOG_DIRS": layout.log_dir,
        "USER": layout.user,
        "LOGNAME": layout.user,
        "HOME": work,
        "HADOOP_TOKEN_FILE_LOCATION": work / "container_tokens",
        **dict.fromkeys(ADDRESS_VARIABLES, pod_host),
    }
    theirs = {name: expanded(value, layout) for name, value in environment.items() if name not in {*own, "PWD"}}
    writes_files = any(map(_LOG_DIR.search, (*command, *arguments, *environment.values())))
    lines = [
        "set -e",
        # If all output is in files, `yarn logs` can leave out the console, and so prints no line twice.
        *([f"exec >>{quoted(layout.log_dir / PRELAUNCH)} 2>&1"] if writes_files else []),
        f"mkdir -p {quoted(work / 'tmp')}",
        f"cd {quoted(work)}",
        f"(umask 077; cat {quoted(layout.tokens)} >container_tokens)",
        *(f"mkdir -p -- {quoted(folder)}" for folder in sorted({Path(link).parent for link in links} - {Path()})),
        *(f"ln -sfn -- {quoted(target)} {quoted(Path(link))}" for link, target in links.items()),
        *(f"export {name}={quoted(value)}" for name, value in own.items()),
        f'export JVM_PID="$$" HADOOP_USER_NAME={quoted(layout.user)}',
        f'[ -n "$HADOOP_CONF_DIR" ] || export HADOOP_CONF_DIR={quoted(layout.configuration)}',
        # By default glibc makes eight arenas for each of the node's cores, which can take a JVM past its memory limit.
        'export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-4}"',
        *(f"export {name}={quoted(value)}" for name, value in given.items()),
        *(f'export {name}="{theirs[name]}"' for name in _in_order(theirs)),
        f"exec {shlex.join(arguments)}" if arguments else f'exec "$BASH" -c "{expanded(" ".join(command), layout)}"',
    ]
    return "\n".join(lines) + "\n"
