"""Serves ContainerManagementProtocol (CONT-3 to CONT-6, CONT-9) for the containers of this pod."""

import hmac
import time
from collections.abc import Iterable

from kubeyarn.agent.container import Container
from kubeyarn.agent.logs.log_dir import LogDir
from kubeyarn.agent.pod import Pod
from kubeyarn.core.records.endings import Ending, ExitStatus
from kubeyarn.core.records.ids import AttemptId
from kubeyarn.hadoop import convert, launches, shuffle, spark_shuffle
from kubeyarn.hadoop.errors import InvalidAuxService, InvalidToken, YarnError
from kubeyarn.hadoop.ipc import protection, protocols
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.own_pb2 import Claims, Key, LogFiles, LogPiece, ShuffleServer
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.refusal_log import Refusals

STOPPED = Ending(ExitStatus.KILLED_BY_APPMASTER, "Container killed by the ApplicationMaster.")
# These are the previous key, the current one and the next. A container token expires long before its key goes.
CONTAINER_KEYS_KEPT = 3
_HINT = "A master needs the NMToken that came with this container."


def _attempt_in(identifier: bytes) -> AttemptId:
    return convert.attempt_id(tokens.read(records.NodeIdentifier, identifier).app_attempt_id)


class Keys:
    """The keys that verify container tokens and NM tokens, by id, and the latest attempt that the agent knows of."""

    def __init__(self) -> None:
        self.attempt = 0
        self.container: dict[int, bytes] = {}
        # All are kept, since a master gets its NM token once and may first use it weeks later.
        self.node: dict[int, bytes] = {}

    def learn(self, attempt: int, container: Iterable[Key], node: Iterable[Key]) -> None:
        self.attempt = max(self.attempt, attempt)
        self.node |= {key.id: key.secret for key in node}
        self.container |= {key.id: key.secret for key in container}
        self.container = dict(list(self.container.items())[-CONTAINER_KEYS_KEPT:])


class NodeService:
    """Answers a master as a NodeManager would, and lets the operator read the running container's log files."""

    def __init__(self, keys: Keys) -> None:
        self.pod: Pod
        self._keys = keys
        self._refusals = Refusals()
        self.server = Server(self._password, _HINT, name_in=_attempt_in, protections=self._protections)
        self.server.offer(protocols.START, self._start)
        self.server.offer(protocols.STOP, self._stop)
        self.server.offer(protocols.STATUSES, self._statuses)
        self.server.offer(protocols.UPDATE, lambda who, request: self._update(who, request.update_container_token))
        self.server.offer(protocols.INCREASE, lambda who, request: self._update(who, request.increase_containers))
        self.server.offer(protocols.SIGNAL_AT_NODE, self._signal)
        self.server.offer(protocols.LOG_FILES, self._log_files)
        self.server.offer(protocols.LOG_PIECE, self._log_piece)

    @property
    def container(self) -> Container:
        return self.pod.container

    def _protections(self) -> tuple[protection.Protection, ...]:
        return protection.listed(self.container.assignment.addresses.protections)

    def _password(self, identifier: bytes) -> bytes:
        """Gives the password of an NM token, for the handshake."""
        key_id = tokens.read(records.NodeIdentifier, identifier).key_id
        if key_id not in self._keys.node:
            raise InvalidToken("the NMToken is not signed with a key of this node")
        self._check_attempt(identifier)
        return tokens.password(self._keys.node[key_id], identifier)

    def _check_attempt(self, identifier: bytes) -> int:
        """Gives an NM token's attempt number. Refuses a token of another application or of an earlier attempt."""
        attempt = _attempt_in(identifier)
        if attempt.application != self.container.id.attempt.application:
            raise InvalidToken(f"the NMToken is of {attempt.application}, which has no container on this node")
        if attempt.number < self._keys.attempt:
            raise InvalidToken(f"the NMToken is of {attempt}, and a later attempt has taken its place")
        return attempt.number

    def _authorize(self, identifier: bytes) -> None:
        """Checks the caller's token again. It is proven by now, so a later attempt in it becomes the current one."""
        self._keys.attempt = self._check_attempt(identifier)

    def _verified(self, token: Token) -> records.ContainerIdentifier:
        """Checks a container token's signature, and gives what the token says."""
        if not token.identifier:
            raise YarnError("Invalid ContainerToken: the start request has none")
        granted = tokens.read(records.ContainerIdentifier, token.identifier)
        key = self._keys.container.get(granted.master_key_id)
        if key is None or not hmac.compare_digest(token.password, tokens.password(key, token.identifier)):
            raise InvalidToken("Invalid ContainerToken: it is forged, or is not for this node")
        return granted

    async def _start(self, identifier: bytes, request: calls.StartRequest) -> calls.StartAnswer:
        self._authorize(identifier)
        answer, container = calls.StartAnswer(), self.container
        starts = [(self._verified(each.container_token), each) for each in request.start_container_request]
        for granted, start in starts:
            launch, name = start.container_launch_context, convert.container_id(granted.container_id)
            try:
                if name in self.pod.earlier or (name == container.id and container.was_started):
                    raise YarnError(f"Attempt to relaunch the same container with id {name}")
                if granted.expiry_time_stamp < convert.milliseconds(time.time()):
                    raise YarnError(f"The container token of {name} has expired; ask for a new container")
                if name != container.id or container.is_ending:
                    raise YarnError(f"Container {name} ended before it was started; ask for a new one")
                claims = tokens.read(Claims, start.container_token.identifier)
                server = claims.shuffle if claims.HasField("shuffle") else None
                self._check(launch, server)
            except YarnError as error:
                self._refusals.note(f"the start of {name}", str(_attempt_in(identifier)), "", error)
                lacks_shuffle = isinstance(error, InvalidAuxService) and launch.service_data.keys() == {shuffle.SERVICE}
                if name == container.id:
                    container.refuse(str(error), lacks_shuffle=lacks_shuffle)
                answer.failed_requests.append(convert.from_failure(granted.container_id, _plain(error)))
                continue
            launch.tokens = bytes(tokens.Credentials.parse(launch.tokens).without(tokens.CLIENT_KIND))
            container.resize(granted.resource, granted.version)
            container.start(launch, server=server)
            if server:
                answer.services_meta_data[shuffle.SERVICE] = shuffle.metadata(server.address.port)
            answer.succeeded_requests.append(granted.container_id)
        return answer

    def _check(self, launch: records.LaunchContext, server: ShuffleServer | None) -> None:
        """Refuses a launch that is not valid, or that needs a shuffle server or an image that this pod lacks."""
        launches.check(launch)
        if shuffle.SERVICE in launch.service_data and not server:
            raise InvalidAuxService(
                f"The auxService:{shuffle.SERVICE} does not exist on this node: see that the chart's shuffle.enabled "
                "is true, and that the DaemonSet kubeyarn-shuffle has a pod here"
            )
        if self.pod.place.has_host_network and spark_shuffle.secret_in(launch) is not None:
            raise InvalidAuxService(
                "Spark's shuffle service needs the same port in every pod; remove hostNetwork from the pod template"
            )
        if (image := launches.image_of(launch)) not in (None, own := self.container.assignment.image):
            raise YarnError(
                f"{launches.IMAGE} is {str(image)[:512]!r}, but the container's pod already runs {own!r}: "
                "a job has one image, so give its master the same"
            )

    def _not_handled(self, wanted: records.ContainerId) -> YarnError | None:
        """Gives the error for any container but the current one, and for that too if it has not been started."""
        name, container = convert.container_id(wanted), self.container
        if container.was_started and name == container.id:
            return None
        return YarnError(f"Container {name} is not handled by this NodeManager")

    async def _stop(self, identifier: bytes, request: calls.SomeContainers) -> calls.StopAnswer:
        self._authorize(identifier)
        answer = calls.StopAnswer()
        for wanted in request.container_id:
            if convert.container_id(wanted) in self.pod.earlier:
                answer.succeeded_requests.append(wanted)
            elif error := self._not_handled(wanted):
                answer.failed_requests.append(convert.from_failure(wanted, error))
            else:
                self.container.stop(STOPPED)
                answer.succeeded_requests.append(wanted)
        return answer

    async def _update(self, identifier: bytes, given: Iterable[Token]) -> calls.StopAnswer:
        self._authorize(identifier)
        answer, container = calls.StopAnswer(), self.container
        for granted in [self._verified(token) for token in given]:
            error, name = self._not_handled(granted.container_id), convert.container_id(granted.container_id)
            if not error and granted.expiry_time_stamp < convert.milliseconds(time.time()):
                error = YarnError(f"The container token of {name} has expired; ask for the size again")
            if not error and granted.version < container.version:
                error = YarnError(f"Container {name} has version {container.version}, and the token {granted.version}")
            if error:
                answer.failed_requests.append(convert.from_failure(granted.container_id, error))
            else:
                container.resize(granted.resource, granted.version)
                answer.succeeded_requests.append(granted.container_id)
        return answer

    async def _statuses(self, identifier: bytes, request: calls.SomeContainers) -> calls.StatusesAnswer:
        self._authorize(identifier)
        answer = calls.StatusesAnswer()
        for wanted in request.container_id:
            error = self._not_handled(wanted)
            if not error and self.container.acknowledged_at:
                error = YarnError(f"Container {convert.container_id(wanted)} was recently stopped on node manager")
            if earlier := self.pod.earlier.get(convert.container_id(wanted)):
                answer.status.append(earlier)
            elif error:
                answer.failed_requests.append(convert.from_failure(wanted, error))
            else:
                answer.status.append(self.container.status())
        return answer

    async def _signal(self, identifier: bytes, request: calls.SignalRequest) -> calls.Empty:
        self._authorize(identifier)
        if error := self._not_handled(request.container_id):
            raise error
        self.container.signal(request.command)
        return calls.Empty()

    def _log_dir_of(self, request: LogPiece) -> LogDir | None:
        """Gives the folder of the container that is meant, if it has one now."""
        is_current = not request.HasField("container_id") or not self._not_handled(request.container_id)
        return self.container.log_dir if is_current else None

    async def _log_files(self, identifier: bytes, request: LogPiece) -> LogFiles:
        self._authorize(identifier)
        return log_dir.listing() if (log_dir := self._log_dir_of(request)) else LogFiles()

    async def _log_piece(self, identifier: bytes, request: LogPiece) -> LogPiece:
        self._authorize(identifier)
        if (log_dir := self._log_dir_of(request)) is None:
            raise YarnError("the container has not started, or has ended")
        return LogPiece(data=log_dir.piece(request.name, request.offset))


def _plain(error: YarnError) -> YarnError:
    """Turns an error that is not of YARN's own classes into a plain YarnException.

    Java's client rebuilds the exception by its class name, and can only be relied on to know YARN's own.
    """
    return error if ".yarn.exceptions." in error.java_class else YarnError(str(error))
