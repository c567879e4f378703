"""Who gets into the web port, its pages, and the REST API in what the conformance suite does not show."""

import contextlib
import re
import resource
import socket

from kubeyarn.hadoop.security import tokens
from kubeyarn.web import connection_limit
from tests.harness.manifests import group
from tests.harness.web_site import User

MARKUP = '<script>alert("x")</script>\x1b[31m\u202e'
REST = "/ws/v1/cluster"


def test_all_but_the_probes_need_a_token_that_this_cluster_gave(idle_web):
    site = idle_web
    site.operator.start(hadoop={"proxyUsers": [{"addresses": ["127.0.0.1/32"], "users": ["airflow"]}]})
    site.submit(groups=[group("sleep", "600")])
    user, identity = User(site, "reader", "get"), site.application(state="RUNNING")["applicationId"]
    container = identity.replace("application", "container") + "_01_000001"
    paths = [f"{REST}/{each}" for each in ("info", "metrics", "scheduler", "nodes", "apps")]
    paths += [f"{REST}/apps/{identity}{each}" for each in ("", "/state", "/appattempts")]
    paths += [
        f"/cluster{each}" for each in ("", "/apps", "/nodes", f"/app/{identity}", f"/app/{identity}/logs/{container}")
    ]
    paths += [f"/cluster/queue/{site.name}", f"/cluster/node/{site.kubelet.node}", "/ws/v1/timeline"]
    paths += [f"/ws/v1/kubeyarn/apps/{identity}/logs/{container}/console", "/webhdfs/v1/?op=GETHOMEDIRECTORY"]
    forged = tokens.from_text(user.token)
    forged.identifier = forged.identifier.replace(b"reader", b"leader")
    for text in (None, "", "é", "AAAA", tokens.to_text(forged)):
        headers = {} if text is None else {"Authorization": f"Bearer {text}"}
        answers = [site.call("GET", path, headers=headers) for path in (*paths, f"/proxy/{identity}/")]
        assert {each.status_code for each in answers} == {401, 403}
    assert {path: user.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)
    assert site.call("GET", f"/node/0.00.x/ws/v1/node/containers/{container}/logs").status_code == 401
    assert site.call("GET", "/readyz").ok and site.call("GET", paths[0], auth=("any", user.token)).ok
    assert [site.call("GET", f"{REST}/apps?user.name={name}").status_code for name in ("airflow", "root")] == [200, 403]
    acting = {name: site.call("GET", f"{REST}/apps?user.name=hue&doAs={name}") for name in ("airflow", "root")}
    assert [each.status_code for each in acting.values()] == [200, 403]


def test_a_browser_signs_in_and_no_other_origin_can_use_its_session(web):
    web.submit(unmanaged=True)
    user, identity = User(web, "editor", "get", "patch"), web.application(state="RUNNING")["applicationId"]
    sent = web.call("GET", "/cluster/apps?q=a", headers={"Accept": "text/html"}).headers["Location"]
    form = "application/x-www-form-urlencoded"
    for body, kind in (
        (b"token=wrong", form),
        (b"token=\xff", form),
        (b"a=b", f"{form}; charset=x"),
        (b"", "multipart/form-data"),
    ):
        assert web.call("POST", sent, data=body, headers={"Content-Type": kind}).status_code == 401
    signed = web.call("POST", sent, data={"token": f" {user.token}\n"})
    assert signed.headers["Location"] == "/cluster/apps?q=a" and "HttpOnly" in signed.headers["Set-Cookie"]
    for elsewhere in ("//other.example", "http://other.example", "/\\other.example", "/\t/other.example", "//["):
        answer = web.call("POST", "/login", params={"next": elsewhere}, data={"token": user.token})
        assert answer.headers["Location"] == "/cluster"
    for origin in ("null", "http://127.0.0.1:1", f"http://{identity.replace('_', '-')}.localhost:{web.web_port}"):
        assert user.browse(f"/cluster/app/{identity}/kill", "POST", {"Origin": origin}).status_code == 403
    signed_out = web.call("POST", f"/cluster/app/{identity}/kill", headers={"Accept": "text/html"})
    assert signed_out.headers["Location"] == f"/login?next=/cluster/app/{identity}/kill"
    assert (
        "Cancel" in user.browse(f"/cluster/app/{identity}/kill").text
        and "Sign out" in user.browse("/cluster/app/x").text
    )
    with web.keeping_logs():
        assert "never started" in user.browse(f"/cluster/app/{identity}/logs/container_1_0001_01_000001").text
    assert user.browse(f"/cluster/app/{identity}/kill", "POST", {"Origin": web.url}).status_code == 303
    web.application(state="KILLED", diagnostics=f"Application {identity} was killed by user {user.name}")


def test_text_stays_text_and_a_stranger_sees_only_that_an_application_is_there(web):
    viewer, stranger = User(web, "viewer"), User(web, "stranger")
    fails = group("sh", "-c", 'echo "$0 private"; exit 1', MARKUP)
    web.submit(groups=[fails], applicationName=MARKUP, applicationType="<i>", tags=["<b>"], acls={"view": viewer.name})
    identity = web.application(finalStatus="FAILED")["applicationId"]
    page = viewer.browse(f"/cluster/app/{identity}").text
    log = re.search(r'href="(/cluster/app/\w+/logs/\w+)"', page)[1]
    for path in (
        "/cluster/apps",
        f"/cluster/apps?q={MARKUP}&user={MARKUP}",
        f"/cluster/app/{identity}",
        log,
        "/cluster/app/<script>",
    ):
        text = viewer.browse(path).text
        assert "&lt;script&gt;" in text and not re.search("<script|<i>|<b>|\x1b|\u202e", text), path
    assert "private" in page and "Kill" not in page
    for path in (f"/cluster/app/{identity}", f"/cluster/app/{identity}/logs", log, f"/proxy/{identity}/"):
        assert (stranger.browse(path).status_code, "VIEW_APP" in stranger.browse(path).text) == (403, True)
    for path in ("/cluster/apps", f"{REST}/apps", f"{REST}/apps/{identity}", f"{REST}/apps/{identity}/appattempts"):
        text = stranger.get(path).text
        assert identity[12:] in text and not re.search("private|exit status|container_", text), path


def test_applications_are_searched_and_paged(web):
    for number in range(53):
        web.submit(f"job-{number}", unmanaged=True, tags=["odd" if number % 2 else "even"], kill=number < 3)
    for number in range(53):
        web.application(f"job-{number}", state="KILLED" if number < 3 else "RUNNING")
    user = User(web, "anyone")

    def names(query):
        return re.findall(r">(job-\d+)</a>", user.browse(f"/cluster/apps?{query}").text)

    assert (
        len(first := names("")) == 50 and len({*first, *names("page=2")}) == 53 and names("page=9") == names("page=2")
    )
    assert sorted(names("q=JOB-5+even")) == ["job-50", "job-52"] and names("state=killed&q=odd") == ["job-1"]
    assert len(names("queue=root&page=2")) == 3 and names("queue=none") == names("user=none") == []


def test_rest_names_what_is_wrong_with_a_request(web):
    web.submit(unmanaged=True)
    user, identity = User(web, "editor", "patch"), web.application(state="RUNNING")["applicationId"]
    queries = (
        "limit=x",
        "limit=" + "9" * 30,
        "limit=--1",
        "finalStatus=so",
        "deSelects=id",
        "startedTimeBegin=5&startedTimeEnd=4",
    )
    for query in queries:
        answer = user.get(f"{REST}/apps?{query}")
        assert answer.status_code == 400 and query[:5] in answer.json()["RemoteException"]["message"]
    for body in (b"", b"[]", b"\xff", b'{"state": "KILLED", "diagnostics": 1}', b"[" * 60_000):
        assert user.call("PUT", f"{REST}/apps/{identity}/state", data=body).status_code == 400
    assert user.call("PUT", f"{REST}/apps/{identity}/state", data=bytes(2**17)).status_code == 413
    assert "does not serve POST" in user.call("POST", f"{REST}/nodes").json()["RemoteException"]["message"]
    web.application(state="RUNNING")


def test_a_caller_who_opens_connections_and_says_nothing_keeps_nobody_from_the_probes(idle_web):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    idle_web.operator.start()
    resource.prlimit(idle_web.operator.process.pid, resource.RLIMIT_NOFILE, (most, most))
    with contextlib.ExitStack() as stack:
        for _ in range(connection_limit.MAX_CONNECTIONS + 1):
            last = stack.enter_context(socket.create_connection(("127.0.0.1", idle_web.web_port), 60, ("127.0.0.2", 0)))
        assert b"at most 2048 connections" in last.recv(1024)
        assert idle_web.call("GET", "/readyz").ok
