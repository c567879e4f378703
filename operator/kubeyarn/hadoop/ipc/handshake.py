"""The server's side of a connection before its first call, without I/O."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from kubeyarn.hadoop import admin
from kubeyarn.hadoop.errors import AccessDenied, Malformed, SaslFailure, VersionMismatch, YarnError
from kubeyarn.hadoop.ipc import frames, gssapi, protection
from kubeyarn.hadoop.ipc.digest import REALM, Challenge
from kubeyarn.hadoop.ipc.frames import Frame
from kubeyarn.hadoop.ipc.protection import Layer, Protection
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader, ConnectionContext, MethodHeader, Sasl

if TYPE_CHECKING:
    from kubeyarn.hadoop.kerberos import Acceptor

# Each is one of Hadoop's methods of authentication, with its SASL mechanism.
BY_TOKEN, BY_KERBEROS, BY_NAME = ("TOKEN", "DIGEST-MD5"), ("KERBEROS", "GSSAPI"), ("SIMPLE", "")
NO_TOKEN = "SIMPLE authentication is not enabled.  Available:[TOKEN]."
_NO_TICKET = "SIMPLE authentication is not enabled.  Available:[TOKEN, KERBEROS]. Run kinit, and set "
_NO_TICKET += "hadoop.security.authentication to kerberos. Or else:"


class Handshake:
    """Takes a caller's frames until `done` is set. `identifier` or `principal` then has what the caller proved.

    With `password_of`, a token is needed and `hint` says where to get one. Without it, SASL is refused. With an
    `acceptor`, a Kerberos ticket will do too. With `takes_names`, a caller may prove nothing. `claimed` has the name
    that a caller without a token goes by. Once `layer` is set, it wraps all that follows the last answer.
    """

    def __init__(
        self,
        preamble: bytes,
        password_of: Callable[[bytes], bytes] | None,
        hint: str,
        *,
        takes_names: bool = False,
        protections: Sequence[Protection] = protection.ANY,
        acceptor: "Acceptor | None" = None,
    ) -> None:
        if not preamble.startswith(frames.MAGIC):
            raise Malformed("this port speaks Hadoop RPC, and the connection did not begin as that does")
        if preamble[4] != frames.VERSION:
            raise VersionMismatch(f"Server IPC version {frames.VERSION} cannot talk to client version {preamble[4]}")
        self.identifier: bytes | None = None if password_of else b""
        self.principal = self.claimed = ""
        self.shown = b""  # This is the identifier that the caller gave, whether or not it then proved it.
        self.layer: Layer | None = None
        self.done = False
        self._takes_names = takes_names
        self._password_of = password_of
        self._hint = hint
        self._protections = protections
        self._acceptor = acceptor
        self._challenge: Challenge | None = None
        self._exchange: gssapi.Exchange | None = None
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
            if not self.principal:
                self._check_name_is_enough()
        if not is_context:
            raise Malformed("a call came before the connection context")
        if self.identifier is not None and user.real_user:
            raise AccessDenied("a token's owner cannot act for another user")
        self.done = True
        return b""

    def _check_name_is_enough(self) -> None:
        if not self._takes_names:
            raise self._no_token()
        if Protection.AUTHENTICATION not in self._protections:
            raise AccessDenied(
                f"{NO_TOKEN} This port demands {protection.PROPERTY}={','.join(self._protections)}, for which even a "
                f"gateway needs a token or a ticket. {self._hint}"
            )

    def _no_token(self) -> AccessDenied:
        return AccessDenied(f"{_NO_TICKET if self._acceptor else NO_TOKEN} {self._hint}")

    def _sasl(self, message: Sasl) -> Sasl | None:
        if self._password_of is None or self.identifier is not None or self.principal:
            raise SaslFailure("no SASL message is expected now")
        if message.state == Sasl.SASL_NEGOTIATE and self._challenge is None:
            self._challenge = Challenge(self._protections)
            return Sasl(state=Sasl.SASL_NEGOTIATE, auths=self._offers(self._challenge))
        if message.state == Sasl.SASL_RESPONSE and self._exchange:
            return self._step(self._exchange, message.token)
        if message.state != Sasl.SASL_INITIATE or self._challenge is None or self._exchange:
            raise SaslFailure("SASL goes NEGOTIATE, then INITIATE")
        methods = [each.method for each in message.auths]
        if methods == [BY_NAME[0]]:
            return None  # Hadoop's client reads no answer to this.
        if methods == [BY_KERBEROS[0]] and self._acceptor:
            self._exchange = gssapi.Exchange(self._acceptor, self._protections)
            return self._step(self._exchange, message.token)
        if methods != [BY_TOKEN[0]]:
            raise self._no_token()
        self.identifier, proof = self._challenge.verify(message.token, self._look_up)
        self.layer = self._challenge.layer
        return Sasl(state=Sasl.SASL_SUCCESS, token=proof)

    def _offers(self, challenge: Challenge) -> list[Sasl.Offer]:
        offers = [_offer(BY_TOKEN, protocol="", server_id=REALM, challenge=challenge.text)]
        if self._acceptor:
            service, _, host = self._acceptor.principal.partition("@")[0].partition("/")
            offers.append(_offer(BY_KERBEROS, protocol=service, server_id=host))
        # A client that no offer suits tries again for 15 minutes. One that takes SIMPLE fails at once.
        return [*offers, _offer(BY_NAME)]

    def _step(self, exchange: gssapi.Exchange, token: bytes) -> Sasl:
        if (challenge := exchange.step(token)) is not None:
            return Sasl(state=Sasl.SASL_CHALLENGE, token=challenge)
        self.principal, self.layer = exchange.principal, exchange.layer
        return Sasl(state=Sasl.SASL_SUCCESS)

    def _look_up(self, identifier: bytes) -> bytes:
        assert self._password_of is not None
        self.shown = identifier
        return self._password_of(identifier)


def _offer(
    method: tuple[str, str], protocol: str | None = None, server_id: str | None = None, challenge: bytes | None = None
) -> Sasl.Offer:
    return Sasl.Offer(
        method=method[0], mechanism=method[1], protocol=protocol, server_id=server_id, challenge=challenge
    )
