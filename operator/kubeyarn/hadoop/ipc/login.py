"""The client's side of a connection before its first call. The server must prove who it is, too."""

import asyncio
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.errors import SaslFailure
from kubeyarn.hadoop.ipc import digest, frames, gssapi, protection
from kubeyarn.hadoop.ipc.handshake import BY_KERBEROS, BY_TOKEN
from kubeyarn.hadoop.ipc.protection import Layer, Protection
from kubeyarn.hadoop.proto.rpc_pb2 import ConnectionContext, ReplyHeader, Sasl, Token

if TYPE_CHECKING:
    from kubeyarn.hadoop.kerberos import Initiator

# An error has the server's stack trace, and any other answer to a login is far smaller.
MAX_ANSWER = 2**20
ANY_HOST = "_HOST"


@dataclass(frozen=True)
class Kerberos:
    """A caller who logs in with a ticket."""

    initiator: "Initiator"
    server: str  # This is the server's principal, in which _HOST stands for the host that is dialled.
    acts_for: str | None = None  # A proxy user's calls are made in this user's name.


# A bare user name is for a server that trusts names.
Credential = Token | Kerberos | str


@dataclass(frozen=True)
class Login:
    """Logs in over a new connection to `address`."""

    address: tuple[str, int]
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    wanted: Sequence[Protection]

    async def run(self, caller: Credential, protocol: str, client_id: bytes) -> Layer | None:
        """Gives the layer that wraps the rest of the connection, if one was agreed."""
        context, layer = ConnectionContext(protocol=protocol), None
        self.writer.write(frames.preamble(frames.PLAIN if isinstance(caller, str) else frames.SASL))
        if isinstance(caller, str):
            context.user_info.effective_user = caller
        elif isinstance(caller, Kerberos):
            principal, layer = await self._by_kerberos(caller)
            context.user_info.effective_user = caller.acts_for or principal
        else:
            layer = await self._by_token(caller)
        last = frames.frame(frames.call_header(frames.CONTEXT_ID, client_id), context)
        self.writer.write(protection.from_client(layer, last) if layer else last)
        return layer

    def _failure(self, why: str) -> SaslFailure:
        return SaslFailure(f"{NodeId(*self.address)} {why}")

    async def _exchange(self, message: Sasl) -> Sasl:
        self.writer.write(frames.frame(frames.call_header(frames.SASL_ID, b""), message))
        frame = await frames.read(self.reader, MAX_ANSWER)
        if error := frames.error_in(frame.read(ReplyHeader)):
            raise error
        return frame.read(Sasl)

    async def _offer(self, method: tuple[str, str], otherwise: str) -> Sasl.Offer:
        for offer in (await self._exchange(Sasl(state=Sasl.SASL_NEGOTIATE))).auths:
            if (offer.method, offer.mechanism) == method:
                return offer
        raise self._failure(otherwise)

    async def _by_token(self, token: Token) -> Layer | None:
        offer = await self._offer(BY_TOKEN, "takes no tokens")
        response = digest.respond(offer.challenge, token.identifier, token.password, self.wanted)
        offer.ClearField("challenge")
        answer = await self._exchange(Sasl(state=Sasl.SASL_INITIATE, token=response.text, auths=[offer]))
        if answer.token != response.proof:
            raise self._failure("does not know the token's password")
        return response.layer

    async def _by_kerberos(self, caller: Kerberos) -> tuple[str, Layer | None]:
        offer = await self._offer(BY_KERBEROS, "takes no Kerberos tickets")
        initiation = await caller.initiator.initiate(await self._principal(caller.server, offer))
        proof = await self._exchange(Sasl(state=Sasl.SASL_INITIATE, token=initiation.token, auths=[offer]))
        context = initiation.finish(proof.token)
        levels = await self._exchange(Sasl(state=Sasl.SASL_RESPONSE, token=b""))
        choice, layer = gssapi.choose(context, levels.token, self.wanted)
        if (await self._exchange(Sasl(state=Sasl.SASL_RESPONSE, token=choice))).state != Sasl.SASL_SUCCESS:
            raise self._failure("did not end the login")
        return context.client, layer

    async def _principal(self, pattern: str, offer: Sasl.Offer) -> str:
        """Gives the server's principal, if it is the one that is expected. Any host could claim to be another."""
        host, claimed = self.address[0], f"{offer.protocol}/{offer.server_id}"
        if ANY_HOST in pattern and host.lower() != offer.server_id:
            host = await asyncio.to_thread(socket.getfqdn, host)  # Hadoop uses the canonical name of an alias.
        expected = pattern.replace(ANY_HOST, host.lower())
        if expected.partition("@")[0] != claimed:
            raise self._failure(f"has the principal {claimed[:300]!r}, and {expected} was expected")
        return expected
