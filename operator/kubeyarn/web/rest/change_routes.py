"""Serves the REST API's routes that submit an application, and those for each thing about it that can be changed.

Every change is made by the RPC method of the same meaning, so both check the same things.
"""

from http import HTTPStatus

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.states import ApplicationState
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.web.authentication import AuthenticatedRequest, authenticate
from kubeyarn.web.origins import url_of
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.rest import BASE, applications, bodies, media
from kubeyarn.web.rest.application_routes import APPLICATION
from kubeyarn.web.rest.resources import amounts

routes = web.RouteTableDef()

# The largest launch context fits in this, although base64 and the names of its fields make it longer.
MAX_SUBMISSION = 2 * 2**20


@routes.post(BASE + "/apps/new-application")
async def _new_application(request: web.Request) -> web.Response:
    answer = await (await authenticate(request)).call(protocols.NEW_APPLICATION, calls.Empty())
    found = {
        "application-id": str(convert.application_id(answer.application_id)),
        "maximum-resource-capability": amounts(convert.resource(answer.maximum_capability)),
    }
    return media.answer(request, "NewApplication", found, is_wrapped=False)


@routes.post(BASE + "/apps")
async def _submit(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    context = (await bodies.Submission.of(request.clone(client_max_size=MAX_SUBMISSION))).message()
    await auth.call(protocols.SUBMIT, calls.SubmitRequest(application_submission_context=context))
    location = f"{url_of(request)}{BASE}/apps/{convert.application_id(context.application_id)}"
    return web.Response(status=HTTPStatus.ACCEPTED, headers={"Location": location})


async def _find_application(request: web.Request) -> tuple[AuthenticatedRequest, Application]:
    auth = await authenticate(request)
    return auth, await auth.present(request.match_info["id"])


async def _to_change(auth: AuthenticatedRequest, application: Application) -> records.ApplicationId:
    """Gives the id for an RPC call. The call checks the caller's rights too, but its error does not become a 403."""
    return convert.from_application_id((await auth.open(str(application.id), Access.MODIFY)).id)


@routes.get(APPLICATION + "/state")
@routes.put(APPLICATION + "/state")
async def _state(request: web.Request) -> web.Response:
    auth, application = await _find_application(request)
    if request.method == "PUT" and (body := await bodies.State.of(request)).state != reports.shown_state(application):
        if body.state != ApplicationState.KILLED:
            raise Refusal(HTTPStatus.BAD_REQUEST, "Only 'KILLED' is allowed as a target state.")
        identity = await _to_change(auth, application)
        await auth.call(protocols.KILL, calls.KillRequest(application_id=identity, diagnostics=body.diagnostics))
    return media.answer(request, "appstate", {"state": reports.shown_state(application)}, is_wrapped=False)


@routes.get(APPLICATION + "/queue")
@routes.put(APPLICATION + "/queue")
async def _queue(request: web.Request) -> web.Response:
    auth, application = await _find_application(request)
    if request.method == "PUT":
        target, identity = (await bodies.Queue.of(request)).queue, await _to_change(auth, application)
        await auth.call(protocols.MOVE, calls.MoveRequest(application_id=identity, target_queue=target))
    path = applications.queue_path(application, auth.backend.cluster)
    return media.answer(request, "appqueue", {"queue": path}, is_wrapped=False)


@routes.get(APPLICATION + "/priority")
@routes.put(APPLICATION + "/priority")
async def _priority(request: web.Request) -> web.Response:
    auth, application = await _find_application(request)
    if request.method == "PUT":
        wanted = records.Priority(priority=(await bodies.Priority.of(request)).priority)
        change = calls.PriorityRequest(application_id=await _to_change(auth, application), application_priority=wanted)
        await auth.call(protocols.SET_PRIORITY, change)
    return media.answer(request, "applicationpriority", {"priority": application.priority}, is_wrapped=False)


@routes.get(APPLICATION + "/timeouts")
async def _timeouts(request: web.Request) -> web.Response:
    _, application = await _find_application(request)
    return media.answer(request, "timeouts", {"timeout": [applications.timeout(application)]})


@routes.get(APPLICATION + "/timeouts/{type}")
@routes.put(APPLICATION + "/timeout")
async def _timeout(request: web.Request) -> web.Response:
    auth, application = await _find_application(request)
    if request.method == "PUT":
        expiry = (await bodies.Timeout.of(request)).timeout.expiry_time
        change = calls.TimeoutsRequest(application_id=await _to_change(auth, application))
        change.application_timeouts.add(application_timeout_type=records.TIMEOUT_LIFETIME, expire_time=expiry)
        await auth.call(protocols.SET_TIMEOUTS, change)
    elif request.match_info["type"].strip().upper() != "LIFETIME":
        raise Refusal(HTTPStatus.BAD_REQUEST, "the only type of timeout is LIFETIME")
    return media.answer(request, "timeout", applications.timeout(application))
