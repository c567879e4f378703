"""Both ends of `kubeyarn env`, which exchanges Kubernetes credentials for a token for the client port.

The command creates a CertificateSigningRequest. The API server writes into it who made it, whatever their kind of
credential, so the operator never sees that credential. The operator answers in an annotation, with the token's password
encrypted for the request's key. No certificate is issued.
"""

import asyncio
import base64
import json
import logging
import time
from collections.abc import Awaitable, Callable
from http import HTTPStatus

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.hadoop.proto.own_pb2 import Claims, TokenAnswer
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError, Client
from kubeyarn.kube.client.connection import StartError
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import Key, key_of
from kubeyarn.kube.client.watch import Watch
from kubeyarn.kube.client.workqueue import WorkQueue
from kubeyarn.refusal_log import Refusals

log = logging.getLogger(__name__)

ANSWER = f"{GROUP}/pass"
# A caller may choose these claims of the token, each by an annotation. None of them gives any right.
CHOSEN = {"user_name": f"{GROUP}/user-name", "web_address": f"{GROUP}/web-address"}
PATIENCE_SECONDS = 60
# An older request has nobody waiting for it, and its maker may have lost their rights since.
FRESH_SECONDS = 300
KEY_BITS = 2048
_OAEP = padding.OAEP(padding.MGF1(hashes.SHA256()), hashes.SHA256(), None)

# This makes a token from a Kubernetes user name, the claims, and the lifetime in seconds that was asked for.
Issue = Callable[[str, Claims, int | None], Awaitable[TokenAnswer]]


def _signer(home: str) -> str:
    """Gives the signerName of the operator in namespace `home`, so that each installation answers only its own."""
    return f"{GROUP}/{home}"


def _answer_in(body: Json) -> str | None:
    answer: str | None = body["metadata"].get("annotations", {}).get(ANSWER)
    return answer


def _tokens_in(answer: TokenAnswer) -> list[Token]:
    return [each for each in (answer.token, answer.timeline_token) if each.password]


class TokenSigner:
    """The operator's end. It watches the requests that name it as their signer, and answers each once."""

    def __init__(self, client: Client, home: str) -> None:
        self._refusals = Refusals()
        self._informer = Informer(client, kinds.SIGNING_REQUEST)
        self.watch = Watch(self._informer, None, {"fieldSelector": f"spec.signerName={_signer(home)}"})

    async def serve(self, issue: Issue) -> None:
        waiting: WorkQueue[Key] = WorkQueue()
        await self._informer.listen(lambda old, new: waiting.add(key_of(new)) if new else None)
        await waiting.serve(lambda key: self._answer(key, issue), workers=1)

    async def _answer(self, key: Key, issue: Issue) -> None:
        body = self._informer.objects.get(key)
        if body is None or _answer_in(body) is not None:
            return
        if time.time() - (from_time(body["metadata"]["creationTimestamp"]) or 0) > FRESH_SECONDS:
            return
        spec, answer = body["spec"], TokenAnswer(refusal=f"the request needs an RSA key of {KEY_BITS} to 4096 bits")
        if public := _public_key(spec["request"]):
            extra = json.dumps(spec["extra"], separators=(",", ":")) if "extra" in spec else None
            claims = Claims(groups=spec.get("groups"), uid=spec.get("uid"), extra=extra)
            for claim, annotation in CHOSEN.items():
                if value := body["metadata"].get("annotations", {}).get(annotation):
                    setattr(claims, claim, value)
            answer = await issue(spec["username"], claims, spec.get("expirationSeconds"))
            for token in _tokens_in(answer):
                token.password = public.encrypt(token.password, _OAEP)
        if answer.refusal:
            self._refusals.note("a token", spec["username"], "", answer.refusal)
        else:
            log.debug("Gave a token to %r", spec["username"])
        encoded = base64.b64encode(answer.SerializeToString()).decode()
        await self._informer.set_metadata(body, {"annotations": {ANSWER: encoded}})


def _public_key(request: str) -> rsa.RSAPublicKey | None:
    """Gives the request's key, or None unless it is an RSA key of an accepted size."""
    try:
        key = x509.load_pem_x509_csr(base64.b64decode(request)).public_key()
    except (ValueError, UnsupportedAlgorithm):
        return None
    return key if isinstance(key, rsa.RSAPublicKey) and KEY_BITS <= key.key_size <= 4096 else None


async def request_token(client: Client, home: str, seconds: int | None, **chosen: str | None) -> TokenAnswer:
    """The command's end. It asks the operator in namespace `home` for a token, and waits for the answer."""
    metadata = {
        "generateName": "kubeyarn-",
        "annotations": {CHOSEN[claim]: value for claim, value in chosen.items() if value},
    }
    key = rsa.generate_private_key(65537, KEY_BITS)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "kubeyarn env")])
    request = x509.CertificateSigningRequestBuilder(subject).sign(key, hashes.SHA256())
    spec = {
        "signerName": _signer(home),
        "request": base64.b64encode(request.public_bytes(serialization.Encoding.PEM)).decode(),
        "usages": ["key encipherment"],
        "expirationSeconds": seconds,
    }
    try:
        body = await client.create(kinds.SIGNING_REQUEST, {"metadata": metadata, "spec": spec})
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (encoded := _answer_in(body)) is None:
                await asyncio.sleep(0.1)
                body = await client.get(kinds.SIGNING_REQUEST, *key_of(body)) or body
    except ApiError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        raise StartError(f"{error.message}. Ask to be added to the chart's rpc.tokenSubjects.") from error
    except TimeoutError as error:
        raise StartError(
            f'no operator in namespace "{home}" answered within {PATIENCE_SECONDS} s; see that it runs, '
            "or name its namespace with --home-namespace"
        ) from error
    answer = TokenAnswer.FromString(base64.b64decode(encoded))
    if answer.refusal:
        raise StartError(f"the operator gives no token: {answer.refusal}")
    for token in _tokens_in(answer):
        token.password = key.decrypt(token.password, _OAEP)
    return answer
