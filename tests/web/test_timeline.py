"""The timeline service with the stock clients of Hadoop 3.4 and 3.5, whose JSON differs."""

import asyncio
import shlex
from pathlib import Path

import pytest

from e2e.conformance.target import refused
from kubeyarn.client import Credentials, FinalStatus, Launch, Resource, Submission
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto.calls_pb2 import ApplicationsRequest
from kubeyarn.hadoop.security import timeline_tokens, tokens
from tests.harness.checkout import ROOT
from tests.harness.java import facts, java, launcher
from tests.harness.waiting import until
from tests.harness.web_site import User

TEZ_UI = "http://localhost:9999"


@pytest.mark.parametrize("jars", [pytest.param("hadoop", marks=pytest.mark.long), "server"], ids=["3.4", "3.5"])
async def test_a_stock_master_writes_both_versions_and_stock_clients_read_after_it_is_deleted(idle_web, jars):
    site = idle_web
    site.operator.start(web={"allowedOrigins": [TEZ_UI]})
    owner, reader, stranger = User(site, "owner", "create"), User(site, "reader"), User(site, "stranger")
    program, path = launcher(jars)
    command = f'{shlex.join(program)} "$HADOOP_CONF_DIR:{path}" {ROOT}/tests/java/TimelineMaster.java write'
    with site.keeping_logs():
        async with site.client(owner.environment) as yarn:
            identity = await yarn.submit(
                Submission("job", Launch(command), Resource(memory=512, vcores=1), queue=site.name, max_attempts=1)
            )
            report = await yarn.wait(identity)
        assert report.final_status is FinalStatus.SUCCEEDED, report.diagnostics
        site.application(name := site.resource_of(identity), containers={"succeeded": 1})
        site.api.delete("YarnApplication", name)
        site.wait_until_empty()
        first, second = "/ws/v1/timeline/DAG", f"/ws/v2/timeline/apps/{identity}/entities/JOB"
        assert reader.get(first).json() == {"entities": []}
        read = await asyncio.to_thread(
            java, "TimelineMaster.java", "read", identity, reader.name, environment=owner.environment, jars=jars
        )
        assert facts(read) == dict.fromkeys("12", "job SUCCEEDED all written 1 COMPLETE 512")

        # These are the queries of Tez's UI.
        query = '?limit=9007199254740991&primaryFilter=user:"alice"&secondaryFilter=user:alice&_=1'
        assert owner.get(first + query).json()["entities"] == [reader.get(f"{first}/one").json()]
        assert owner.get(f"{first}/one").json() == {
            "entitytype": "DAG",
            "entity": "one",
            "starttime": 5,
            "domain": "shared",
            "events": [{"timestamp": 5, "eventtype": "STARTED", "eventinfo": {"k": "v"}}],
            "relatedentities": {"VERTEX": ["v"]},
            "primaryfilters": {"user": ["alice"]},
            "otherinfo": {"plan": {"vertices": 2}},
        }
        assert owner.get(f"{second}?fields=ALL").json() == [
            {
                "type": "JOB",
                "id": "two",
                "idprefix": 8,
                "createdtime": 5,
                "events": [{"id": "ENDED", "timestamp": 9, "info": {}}],
                "metrics": [{"id": "rows", "type": "SINGLE_VALUE", "aggregationOp": "SUM", "values": {"6": 7}}],
                "info": {"k": 1},
                "configs": {"c": "d"},
                "relatesto": {"TASK": ["t"]},
                "isrelatedto": {"FLOW": ["f"]},
            }
        ]
        about = f"/ws/v1/applicationhistory/apps/{identity}"
        assert owner.get(about).json()["appState"] == "FINISHED"
        assert owner.get("/ws/v1/timeline/domain/shared").json()["readers"] == reader.name
        assert owner.get(f"{about}/appattempts").json()["appAttempt"][0]["amContainerId"].endswith("_01_000001")
        for each in (f"{first}/one", second, f"{second}/two", about, "/ws/v1/timeline/domain/shared"):
            assert (stranger.get(each).status_code, site.call("GET", each).status_code) == (404, 401), each
        for_logs = {timeline_tokens.HEADER: tokens.to_text(tokens.for_logs(tokens.from_text(owner.token)))}
        assert [site.call("GET", each, headers=for_logs).status_code for each in (first, second)] == [401, 401]
        assert "'metricfilters' is not supported" in owner.get(f"{second}?metricfilters=x").text
        allowed = [
            owner.get(first, headers={"Origin": each}).headers.get("Access-Control-Allow-Origin")
            for each in (TEZ_UI, "null")
        ]
        assert allowed == [TEZ_UI, None]


async def test_a_users_timeline_token_opens_nothing_else_and_reaches_no_job(web):
    owner = User(web, "owner", "create")
    own = Credentials.parse(await asyncio.to_thread(Path(owner.environment["HADOOP_TOKEN_FILE_LOCATION"]).read_bytes))
    token, address = own.find(tokens.TIMELINE_KIND), ("127.0.0.1", web.ports["client"])
    async with web.client(owner.environment) as yarn:
        copy = web.shared / "tokens"
        launch = Launch(
            f"cp $HADOOP_TOKEN_FILE_LOCATION {copy}.part; mv {copy}.part {copy}; sleep 600", credentials=own
        )
        await yarn.submit(Submission("job", launch, queue=web.name))
        await asyncio.to_thread(until, copy.exists)
    given = await asyncio.to_thread(copy.read_bytes)
    assert token.password not in given
    async with Channel(address, token) as channel:
        assert (
            len((await channel.call(protocols.in_history(protocols.APPLICATIONS), ApplicationsRequest())).applications)
            == 1
        )
    for each, method in (
        (token, protocols.APPLICATIONS),
        (Credentials.parse(given).find(tokens.TIMELINE_KIND), protocols.in_history(protocols.APPLICATIONS)),
    ):
        async with Channel(address, each) as channel:
            with refused(InvalidToken, saying="only for the timeline service"):
                await channel.call(method, ApplicationsRequest())
        assert web.call("GET", "/ws/v1/cluster/apps", auth=("", tokens.to_text(each))).status_code == 401
