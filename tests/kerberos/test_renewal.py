"""The renewal of jobs' tokens. The NameNode takes real tickets, and is a fake only so that it can fail."""

import asyncio
import contextlib
import itertools
import time

import pytest

from e2e.conformance.target import eventually
from kubeyarn.client import ApplicationState, Credentials, Launch, Submission
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidToken, Standby, YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.server import KerberosLogins, Server
from kubeyarn.hadoop.kerberos import Acceptor
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import delegation
from kubeyarn.hadoop.writables import vint
from tests.harness.kerberos import REALM

_numbers = itertools.count(1)
LIFE = 2


class NameNode:
    """Renews and cancels tokens. It raises `failure` if that is set, and is silent while `answering` is clear."""

    def __init__(self, realm):
        self.renewals, self.cancelled, self.failure, self.answering = [], [], None, asyncio.Event()
        self.answering.set()
        self.calls = 0
        acceptor = Acceptor(f"nn/localhost@{REALM}", realm.keytab("nn/localhost"))
        self.server = Server(lambda _: b"", kerberos=KerberosLogins(acceptor, lambda *_: b""))
        self.server.offer(protocols.RENEW_AT_NAMENODE, self._renew)
        self.server.offer(protocols.CANCEL_AT_NAMENODE, self._cancel)

    def token(self, renewer="rm", service=None, life=3600):
        names = (vint(len(each)) + each.encode() for each in ("alice", renewer, ""))
        numbers = map(vint, (0, int((time.time() + life) * 1000), next(_numbers), 1))
        identifier, service = b"".join([b"\0", *names, *numbers]), service or f"127.0.0.1:{self.port}"
        return Token(identifier=identifier, password=b"the password", kind=delegation.HDFS_KIND, service=service)

    async def _check(self, token):
        self.calls += 1
        await self.answering.wait()
        if self.failure:
            raise self.failure
        if token.password != b"the password" or token in self.cancelled:
            raise InvalidToken("it is not known")

    async def _renew(self, _, request):
        await self._check(request.token)
        self.renewals.append(request.token)
        most = delegation.identifier_of(request.token).max_date
        return calls.RenewalAnswer(new_expiry_time=min(int((time.time() + LIFE) * 1000), most))

    async def _cancel(self, _, request):
        await self._check(request.token)
        self.cancelled.append(request.token)
        return calls.Empty()

    async def renews(self, token):
        count = self.renewals.count(token)
        await comes(lambda: self.renewals.count(token) > count)


async def comes(probe):
    return await eventually(lambda: asyncio.to_thread(probe))


def job(*tokens):
    return Launch("sleep 600", credentials=Credentials({b"%d" % at: token for at, token in enumerate(tokens)}))


@pytest.fixture
async def namenodes(idle_kerberos):
    """The first is one of two in a nameservice, of which the other is down. The second is another HDFS."""
    site, pair = idle_kerberos, [NameNode(idle_kerberos.realm) for _ in range(2)]
    async with contextlib.AsyncExitStack() as stack:
        for each in pair:
            each.port = await stack.enter_async_context(each.server.listening("127.0.0.1", 0))
        listed = [{"nameNodes": [f"localhost:{each.port}"], "principal": f"nn/_HOST@{REALM}"} for each in pair]
        listed[0] |= {"nameservice": "warehouse", "nameNodes": ["localhost:1", *listed[0]["nameNodes"]]}
        site.settings["hdfs"] = listed
        site.operator.constants["kubeyarn.renewal.renewer.LAST_RETRY_SECONDS"] = 1
        await asyncio.to_thread(site.operator.start)
        yield pair


@pytest.fixture
async def target(idle_kerberos, namenodes):
    async with idle_kerberos.targeting_as("alice") as target:
        yield target


async def has_no_secrets(site):
    await comes(lambda: not site.api.within(site.home).list("Secret", "kubeyarn.io/namespace"))


async def test_a_shared_token_is_cancelled_after_its_last_job_unless_its_first_opted_out(
    idle_kerberos, namenodes, target
):
    site, (namenode, _) = idle_kerberos, namenodes
    shared, kept, own = namenode.token(service="ha-hdfs:warehouse"), namenode.token(), namenode.token()
    unrenewed, hives = namenode.token(renewer="", service="elsewhere:8020"), Token(kind="HIVE_DELEGATION_TOKEN")
    launcher = await target.submit(master=job(shared, own, unrenewed, hives))
    child = await target.submit(master=job(shared, kept), cancel_tokens=False)
    late = await target.submit(master=job(kept))
    await target.restart()
    await target.yarn.kill(launcher)
    await comes(lambda: own in namenode.cancelled)
    await namenode.renews(shared)
    assert site.metrics()["delegation_tokens", "renewed"] == 2

    # A cancellation that is under way when the operator ends is made by the next.
    namenode.failure = YarnError("it is in safe mode")
    await target.yarn.kill(child)
    await asyncio.to_thread(site.api.delete, "YarnApplication", site.resource_of(late))
    await target.restart()
    namenode.failure = None
    await has_no_secrets(site)
    assert namenode.cancelled == [own, shared] and unrenewed not in namenode.renewals
    assert site.metrics()["delegation_tokens", "renewed"] == 0


async def test_tokens_last_until_a_master_that_has_unregistered_exits(idle_kerberos, namenodes, target):
    namenode, _ = namenodes
    token = namenode.token()
    master = await target.managed(credentials=Credentials().add(token))
    await master.register()
    await master.finish()
    await asyncio.to_thread(idle_kerberos.application, idle_kerberos.resource_of(master.id), state="FINISHED")
    for _ in range(2):
        await namenode.renews(token)
    master.exit(0)
    await comes(lambda: namenode.cancelled == [token])


async def test_a_token_that_cannot_be_renewed_fails_its_submission_and_nothing_is_cancelled(namenodes, target):
    namenode, other = namenodes
    running = namenode.token()
    await target.submit(master=job(running))
    forged = Token(identifier=running.identifier, password=b"guess", kind=running.kind, service=running.service)
    # Nothing but the operator's own list may be dialled, even if a token names a server that is there.
    async with other.server.listening("127.0.0.1", 0) as unlisted:
        cases = {
            "it is not known": [namenode.token(), forged],
            "settings.kerberos.hdfs does not name its service": [namenode.token(service=f"127.0.0.1:{unlisted}")],
            "settings.kerberos.kms does not name": [Token(identifier=running.identifier, kind=delegation.KMS_KIND)],
            "identifier of a HDFS_DELEGATION_TOKEN cannot be read": [Token(identifier=b"\0\5a", kind=running.kind)],
            "more than 100 delegation tokens": [namenode.token() for _ in range(101)],
        }
        for why, tokens in cases.items():
            report = await target.yarn.report(await target.submit(master=job(*tokens)))
            assert report.state is ApplicationState.FAILED and why in report.diagnostics, report.diagnostics
    await namenode.renews(running)
    assert not namenode.cancelled and not other.renewals


async def test_a_submission_outlasts_a_failover_and_a_neighbour_who_hangs_up(idle_kerberos, namenodes, target):
    namenode, _ = namenodes
    namenode.failure = Standby("it is on standby")
    waiting = asyncio.create_task(target.submit(master=job(token := namenode.token())))
    await comes(lambda: namenode.calls)
    namenode.answering.clear()
    namenode.failure, before = None, namenode.calls
    async with idle_kerberos.as_principal("alice") as neighbour:
        submission = Submission("job", queue=idle_kerberos.name, master=job(namenode.token()))
        given_up = asyncio.create_task(neighbour.submit(submission))
        await comes(lambda: namenode.calls >= before + 2)
        given_up.cancel()
    namenode.answering.set()
    assert (await target.yarn.report(await waiting)).state is not ApplicationState.FAILED
    await namenode.renews(token)


async def test_a_later_failure_shows_until_it_passes_and_so_does_the_end_of_a_life(idle_kerberos, namenodes, target):
    site, (namenode, other) = idle_kerberos, namenodes
    identity = await target.submit(master=job(token := namenode.token()))
    namenode.failure = YarnError("its disk is \x1b[31mfull")
    report = await target.yarn.wait(identity, lambda report: "Token renewal fails" in report.diagnostics)
    assert r"its disk is \x1b[31mfull" in report.diagnostics
    await comes(lambda: "TokenRenewalFailed" in site.reasons(site.resource_of(identity)))
    assert site.metrics()["delegation_tokens", "failing"] == 1 <= site.metrics()["token_renewal_failures_total",]
    shown = str([site.api.list(kind) for kind in ("YarnApplication", "Event", "Pod")]) + site.operator.log
    assert "Token renewal fails" in shown and token.password.decode() not in shown
    namenode.failure = None
    await target.yarn.wait(identity, lambda report: "Token" not in report.diagnostics)

    identity = await target.submit(master=job(other.token(life=3)), max_attempts=1)
    attempt = (await target.yarn.wait(identity, lambda report: "is past its life" in report.diagnostics)).attempt
    assert site.metrics()["delegation_tokens", "failing"] == 0
    await comes(lambda: "TokenRenewalFailed" in site.reasons(site.resource_of(identity)))
    await target.yarn.channel.call(
        protocols.FAIL_ATTEMPT, calls.OneAttempt(application_attempt_id=convert.from_attempt_id(attempt))
    )
    assert "is past its life" in (await target.yarn.wait(identity)).diagnostics


async def test_a_silent_namenode_holds_up_only_its_own_tokens(idle_kerberos, namenodes, target):
    site, (silent, other) = idle_kerberos, namenodes
    ended = [await target.submit(master=job(silent.token())) for _ in range(10)]
    silent.answering.clear()
    for identity in ended:
        await target.yarn.kill(identity)
    waiting = asyncio.create_task(target.submit(master=job(silent.token())))
    identity = await target.submit(master=job(token := other.token()))
    await other.renews(token)
    await target.yarn.kill(identity)
    await comes(lambda: other.cancelled == [token])
    assert not silent.cancelled
    silent.answering.set()
    await target.yarn.kill(await waiting)
    await has_no_secrets(site)
    assert len(silent.cancelled) >= 10
