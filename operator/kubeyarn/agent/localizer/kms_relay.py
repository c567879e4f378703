"""Passes the HDFS library's calls on to a KMS, with the launch context's token. The library cannot send one itself."""

import http.client
import secrets
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from kubeyarn import tls
from kubeyarn.agent.put import connect
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.hadoop.security.kms import KmsAddress

# The library waits for 30 s, which allows for two hosts that are down.
CALL_SECONDS = 10
MAX_BODY = 2**16
Servers = list[tuple[KmsAddress, Token]]


def start(servers: Servers, authority: str) -> str:
    """Serves on loopback until the process ends, and gives the address for the library to use as its KMS.

    That address has a secret path, since with hostNetwork all of the node's processes can reach it.
    """
    secret = f"/{secrets.token_hex()}"

    class Relay(BaseHTTPRequestHandler):
        """Answers the library's one call, which is to decrypt a file's key."""

        timeout = CALL_SECONDS

        def do_POST(self) -> None:
            path = urlsplit(self.path).path
            prefix, rest = path[: len(secret)], path[len(secret) :]
            if not secrets.compare_digest(prefix.encode(), secret.encode()):
                return self.send_error(HTTPStatus.NOT_FOUND)
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status, answer = _decrypt(servers, authority, rest, body)
            self.send_response(status)
            self.send_header("Content-Length", str(len(answer)))
            self.end_headers()
            self.wfile.write(answer)
            return None

        def log_message(self, *_: object) -> None:
            """Standard error is only for the reason of a failure."""

    server = ThreadingHTTPServer(("127.0.0.1", 0), Relay)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"kms://http@127.0.0.1:{server.server_port}{secret}"


def _decrypt(servers: Servers, authority: str, path: str, body: bytes) -> tuple[int, bytes]:
    """Asks each host in turn to decrypt a file's key. Gives a status and a body for the library."""
    failures, hosts = [], [(kms, token, host) for kms, token in servers for host in kms.hosts]
    for kms, token, host in hosts:
        headers = {"Content-Type": "application/json", "X-Hadoop-Delegation-Token": tokens.to_text(token)}
        context = tls.trusting(authority) if kms.scheme == "https" else None
        try:
            with connect(host.strip("[]"), kms.port, CALL_SECONDS, context) as connection:
                connection.request("POST", f"{kms.path}{path}?eek_op=decrypt", body, headers)
                answer = connection.getresponse()
                if answer.status == HTTPStatus.OK:
                    return answer.status, answer.read(MAX_BODY)
                why = f"{answer.status} {answer.reason} {answer.read(1024).decode(errors='replace')}"
        except (OSError, http.client.HTTPException) as error:
            why = repr(error)
        failures.append(f"{kms.url(host)}: {why}")
    # A 401 would have the library try Kerberos, and hide the cause.
    return HTTPStatus.FORBIDDEN, "; ".join(failures).encode()
