"""What a launch context may ask for. The operator checks a master's, and an agent its container's."""

from kubeyarn.hadoop.errors import InvalidAuxService, YarnError
from kubeyarn.hadoop.proto.records_pb2 import LaunchContext
from kubeyarn.hadoop.tokens import Credentials

MAX_RESOURCES = 10_000


def check(launch: LaunchContext) -> None:
    for name in launch.service_data:
        raise InvalidAuxService(f"The auxService:{name[:200]} does not exist: kubeyarn has no auxiliary services")
    retries = launch.container_retry_context
    if retries.retry_policy != retries.POLICY_NEVER_RETRY and retries.max_retries:
        raise YarnError("container retries are not supported; have the master ask for a new container")
    if launch.environment.get("YARN_CONTAINER_RUNTIME_TYPE", "default") not in ("", "default"):
        raise YarnError("YARN_CONTAINER_RUNTIME_TYPE is not supported; the image is the queue's spec.image")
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
