"""The server's side of a connection before its first call, without I/O."""

from collections.abc import Callable

from kubeyarn.hadoop import admin
from kubeyarn.hadoop.errors import AccessDenied, Malformed, SaslFailure, VersionMismatch, YarnError
from kubeyarn.hadoop.ipc import frames
from kubeyarn.hadoop.ipc.digest import REALM, Challenge
from kubeyarn.hadoop.ipc.frames import Frame
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader, ConnectionContext, MethodHeader, Sasl

METHOD, MECHANISM = "TOKEN", "DIGEST-MD5"
NO_TOKEN = f"SIMPLE authentication is not enabled.  Available:[{METHOD}]."
_SIMPLE = "SIMPLE"


class Handshake:
    """Takes a caller's frames until `done` is set. `identifier` then has the token that the caller proved.

    With `password_of`, a token is needed and `hint` says where to get one. Without it, SASL is refused. With
    `takes_names`, a caller may give a user name instead. That name is then in `claimed`, and `identifier` is None.
    """

    def __init__(
        self, preamble: bytes, password_of: Callable[[bytes], bytes] | None, hint: str, *, takes_names: bool = False
    ) -> None:
        if not preamble.startswith(frames.MAGIC):
            raise Malformed("this port speaks Hadoop RPC, and the connection did not begin as that does")
        if preamble[4] != frames.VERSION:
            raise VersionMismatch(f"Server IPC version {frames.VERSION} cannot talk to client version {preamble[4]}")
        self.identifier: bytes | None = None if password_of else b""
        self.claimed = ""
        self.shown = b""  # This is the identifier that the caller gave, whether or not it then proved it.
        self.done = False
        self._takes_names = takes_names
        self._password_of = password_of
        self._hint = hint
        self._challenge: Challenge | None = None
        self._is_admin = False  # It is `yarn rmadmin`, which is refused once its first call shows what it wants.

    def receive(self, header: CallHeader, frame: Frame) -> bytes:
        """Takes one frame, and gives the bytes to send back, if any."""
        if header.call_id == frames.SASL_ID:
            answer = self._sasl(frame.read(Sasl))
            return b"" if answer is None else frames.answer(header, answer)
        if self._is_admin:
            raise YarnError(admin.advice(frame.read(MethodHeader).method_name))
        is_context = header.call_id == frames.CONTEXT_ID
        context = frame.read(ConnectionContext) if is_context else ConnectionContext()
        user, self._is_admin = context.user_info, context.protocol == admin.PROTOCOL
        if self._is_admin:
            return b""
        if self.identifier is None:
            self.claimed = user.effective_user
            if not self._takes_names:
                raise self._no_token()
        if not is_context:
            raise Malformed("a call came before the connection context")
        if self.identifier is not None and user.real_user:
            raise AccessDenied("a token's owner cannot act for another user")
        self.done = True
        return b""

    def _no_token(self) -> AccessDenied:
        return AccessDenied(f"{NO_TOKEN} {self._hint}")

    def _sasl(self, message: Sasl) -> Sasl | None:
        if self._password_of is None or self.identifier is not None:
            raise SaslFailure("no SASL message is expected now")
        if message.state == Sasl.SASL_NEGOTIATE and self._challenge is None:
            self._challenge = Challenge()
            offer = Sasl.Offer(
                method=METHOD, mechanism=MECHANISM, protocol="", server_id=REALM, challenge=self._challenge.text
            )
            # A client that no offer suits tries again for 15 minutes. One that takes SIMPLE can be told why it fails.
            return Sasl(state=Sasl.SASL_NEGOTIATE, auths=[offer, Sasl.Offer(method=_SIMPLE, mechanism="")])
        if message.state != Sasl.SASL_INITIATE or self._challenge is None:
            raise SaslFailure("SASL goes NEGOTIATE, then INITIATE")
        methods = [each.method for each in message.auths]
        if methods == [_SIMPLE]:
            return None  # Hadoop's client reads no answer to this.
        if methods != [METHOD]:
            raise self._no_token()
        self.identifier, proof = self._challenge.verify(message.token, self._look_up)
        return Sasl(state=Sasl.SASL_SUCCESS, token=proof)

    def _look_up(self, identifier: bytes) -> bytes:
        assert self._password_of is not None
        self.shown = identifier
        return self._password_of(identifier)
