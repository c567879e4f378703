"""Checks what a launch context asks for. The operator checks a master's, and an agent checks its container's."""

from kubeyarn.hadoop import shuffle, spark_shuffle
from kubeyarn.hadoop.errors import InvalidAuxService, YarnError
from kubeyarn.hadoop.frameworks import WITHOUT_TEZ_SERVICE
from kubeyarn.hadoop.proto.records_pb2 import LaunchContext
from kubeyarn.hadoop.security.tokens import Credentials

MAX_RESOURCES = 10_000
# This variable tells an agent, in JSON, where it finds each of `main`'s mounts that lies inside another.
NESTED_MOUNTS = "KUBEYARN_NESTED_MOUNTS"
_RUNTIME = "YARN_CONTAINER_RUNTIME_"
_TYPE, IMAGE = f"{_RUNTIME}TYPE", f"{_RUNTIME}DOCKER_IMAGE"


def image_of(launch: LaunchContext) -> str | None:
    """Gives the image that the launch asks for, if any. As on YARN, it counts only with the Docker runtime."""
    if launch.environment.get(_TYPE, "").strip() != "docker":
        return None
    return launch.environment.get(IMAGE, "").strip() or None


def _check_runtime(launch: LaunchContext) -> None:
    runtime = launch.environment.get(_TYPE, "").strip()
    if runtime not in ("", "default", "docker"):
        raise YarnError(f"{_TYPE} may be default or docker, and not {runtime[:100]!r}")
    if runtime != "docker":
        return
    for name, value in launch.environment.items():
        if name.startswith(_RUNTIME) and name not in (_TYPE, IMAGE) and value.strip().lower() not in ("", "false"):
            raise YarnError(
                f"{name[:200]} is not supported; remove it, and put mounts, ports and the like in the queue's "
                "spec.submissions.podTemplate"
            )


def _check_service(name: str, data: bytes) -> None:
    if name == shuffle.SERVICE:
        shuffle.secret_in(data)
    elif not spark_shuffle.is_service(name):
        instead = f"; {WITHOUT_TEZ_SERVICE}" if name.startswith("tez") else ""
        raise InvalidAuxService(
            f"The auxService:{name[:200]} does not exist: only {shuffle.SERVICE} and spark_shuffle do{instead}"
        )


def check(launch: LaunchContext) -> None:
    """Raises a YarnError if the launch is malformed, or needs something that kubeyarn does not support."""
    for name, data in launch.service_data.items():
        _check_service(name, data)
    spark_shuffle.check(launch)
    _check_runtime(launch)
    retries = launch.container_retry_context
    if retries.retry_policy != retries.POLICY_NEVER_RETRY and retries.max_retries:
        raise YarnError("container retries are not supported; have the master ask for a new container")
    if len(launch.local_resources) > MAX_RESOURCES:
        raise YarnError(f"a container may have at most {MAX_RESOURCES} local resources; put them in an archive")
    for link, resource in launch.local_resources.items():
        if link.startswith("/") or not set(link.split("/")) - {"", "."} or ".." in link.split("/") or "\0" in link:
            raise YarnError(f"local resource {link[:200]!r} must be named by a path inside the working directory")
        if not (resource.resource.file and resource.HasField("type")):
            raise YarnError(f"local resource {link[:200]!r} needs a URL and a type")
    for name in launch.environment:
        if not (name.isascii() and name.isidentifier()):
            raise YarnError(f"{name[:200]!r} cannot be the name of a shell variable")
    if any("\0" in text for text in (*launch.command, *launch.environment.values())):
        raise YarnError("a command or a variable cannot hold a NUL character")
    Credentials.parse(launch.tokens)
