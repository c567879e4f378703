"""Gives the REST API's errors the form of Hadoop's RemoteException, with the Java class that its clients expect."""

from http import HTTPStatus

from aiohttp import web

from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.web.rest import media

_WEBAPP = "org.apache.hadoop.yarn.webapp."
_EXCEPTIONS = {
    400: _WEBAPP + "BadRequestException",
    403: _WEBAPP + "ForbiddenException",
    404: _WEBAPP + "NotFoundException",
}
_FILE_EXCEPTIONS = {403: AccessDenied.java_class, 404: "java.io.FileNotFoundException"}


def failure(request: web.Request, status: int, message: str) -> web.Response:
    known = _FILE_EXCEPTIONS if request.path.startswith("/webhdfs/") else _EXCEPTIONS
    name = known.get(status, "java.io.IOException")
    thrown = {"exception": name.rpartition(".")[2], "message": message, "javaClassName": name}
    answer = media.answer(request, "RemoteException", thrown, status=status)
    if status == HTTPStatus.UNAUTHORIZED:
        answer.headers["WWW-Authenticate"] = "Bearer"
    return answer
