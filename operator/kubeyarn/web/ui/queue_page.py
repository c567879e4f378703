"""Serves a queue's page: its use now and over time, its limits, and who holds and who waits."""

import time
from collections import defaultdict
from http import HTTPStatus

from aiohttp import web

from kubeyarn.core.queues import queue_placement
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.scheduler.demand import demands
from kubeyarn.history.calls import SAMPLES, SampleQuery
from kubeyarn.history.records import QueueAmounts, QueueSample
from kubeyarn.logs.archive import Unavailable
from kubeyarn.slices import finished, paced
from kubeyarn.web.authentication import authenticate
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.ui import rendering
from kubeyarn.web.ui.charts import chart
from kubeyarn.web.ui.holders import held, ranking
from kubeyarn.web.ui.paging import page_of

routes = web.RouteTableDef()

PERIODS = {"1h": 3600, "24h": 86400, "7d": 7 * 86400}
STEPS, SHOWN = 240, 20


@routes.get("/cluster/queue/{name}")
async def _queue(request: web.Request) -> web.Response:
    auth, name, now = await authenticate(request), request.match_info["name"], time.time()
    cluster, period = auth.backend.cluster, request.query.get("period", "1h")
    if (queue := cluster.tree.get(name) or next(iter(cluster.tree.named(name)), None)) is None:
        raise Refusal(HTTPStatus.NOT_FOUND, f"there is no queue {name[:300]!r}")
    if period not in PERIODS:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"period must be one of {', '.join(PERIODS)}")
    since, samples, trouble = now - PERIODS[period], [], ""
    try:
        samples = await auth.backend.past.call(SAMPLES, SampleQuery(queue.name, since, PERIODS[period] / STEPS))
    except Unavailable as error:
        trouble = str(error)
    waiting, used_by = await finished(demands(queue), paced), defaultdict[str, Resource](Resource)
    async for below in paced(queue.descendants()):
        for user_name, user in below.users.items():
            used_by[user_name] += user.used
    demand, total = waiting[queue], cluster.scheduler.tracker.total
    samples.append(QueueSample(queue.name, now, QueueAmounts.of(queue, demand)))
    resources = [MEMORY, VCORES, *sorted({*queue.occupied, *queue.guarantee, *queue.maximum} - {MEMORY, VCORES})]
    return await rendering.page(
        request,
        "queue.html",
        title=queue.path,
        section="cluster",
        user=auth.caller.user,
        queue=queue,
        children=page_of(request, list(queue.children), 100),
        waiting=waiting,
        state_of=queue_placement.state,
        charts={each: chart(samples, each, since, now) for each in resources},
        periods=PERIODS,
        period=period,
        largest=cluster.max_container(queue.name),
        inherited=auth.backend.kube.defaults_of(queue.name),
        preempts=cluster.settings.preemption_wait is not None,
        users=sorted((each for each in used_by.items() if each[1]), key=lambda each: -each[1].share_of(total))[:SHOWN],
        holders=await ranking(auth, demand.applications, held, SHOWN),
        waiters=await ranking(auth, demand.applications, lambda each: each.wanted, SHOWN),
        message=trouble,
    )
