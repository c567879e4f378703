"""Submitting by REST, and XML, in what the conformance suite does not show."""

from xml.etree import ElementTree

from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.web.rest import bodies
from tests.harness.web_site import User

APPS = "/ws/v1/cluster/apps"
XML = {"Accept": "application/xml", "Content-Type": "application/xml"}


def test_a_submission_that_is_wrong_is_refused_with_the_cause_and_leaves_nothing(web):
    user = User(web, "owner", "create")
    identity = user.call("POST", f"{APPS}/new-application").json()["application-id"]
    good = {"application-id": identity, "queue": web.name, "resource": {"memory": 64}}

    def launch(**spec):
        return {"am-container-spec": {name.replace("_", "-"): value for name, value in spec.items()}}

    def entry(key, value):
        return {"entry": {"key": key, "value": value}}

    file = {"resource": "hdfs://host:port/a", "type": "FILE", "visibility": "PUBLIC"}
    for change, words in (
        ({"application-id": "application_1_0001"}, "was not given out"),
        ({"application-id": "application_1_" + "9" * 15}, "too large"),
        ({"application-name": "\ud800"}, "application-name is not valid"),
        ({"priority": 2**31}, "priority is not valid"),
        ({"resource": {"memory": "1g"}}, "resource.memory is not valid"),
        ({"resource": {"memory": 10**9}}, "can give at most"),
        ({"resource": 5}, "resource is not valid: it must be an object"),
        ({"reservation-id": "reservation_1_1"}, "reservations are not supported"),
        (launch(environment={"A": "b"}), "am-container-spec.environment is not valid"),
        (launch(environment={"entry": [{}] * 20_000}), "at most 10000 items"),
        (launch(environment={"entry": [{}] * 60_000}), "at most 50000 objects"),
        (launch(environment=entry("a b", "c")), "cannot be the name of a shell variable"),
        (launch(local_resources=entry("a", file)), "URL"),
        (launch(service_data=entry("other", "AAAA")), "auxService:other"),
        (launch(credentials={"tokens": entry("a", "?")}), "not a Hadoop token"),
        (launch(commands={"command": "x" * 10**6}), "larger than 900 KiB"),
    ):
        answer = user.call("POST", APPS, json=good | change)
        assert answer.status_code == 400 and words in answer.text, (words, answer.text)
    for body, words in (
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DOCTYPE"),
        ("<a>" * 5000 + "</a>" * 5000, "nests more than"),
        ('<?xml version="1.0" encoding="none"?><a/>', "not XML"),
        ("<a/>", "application-id is not valid"),
    ):
        answer = user.call("POST", APPS, headers=XML, data=body)
        assert answer.status_code == 400 and words in ElementTree.fromstring(answer.content).findtext("message")
    assert user.call("POST", APPS, data=bytes(3 * 2**20)).status_code == 413
    reader = User(web, "reader", "get")
    theirs = reader.call("POST", f"{APPS}/new-application").json()["application-id"]
    assert reader.call("POST", APPS, json=good | {"application-id": theirs}).status_code == 403
    assert web.leftovers() == []

    name = "<b>\x1b & ]]>"
    answer = user.call("POST", APPS, json=good | {"unmanaged-AM": True, "application-name": name, "priority": None})
    assert (answer.status_code, answer.headers["Location"]) == (202, f"{web.url}{APPS}/{identity}")
    shown = ElementTree.fromstring(user.get(APPS, headers=XML).content)
    assert shown.findtext("app/name") == name.replace("\x1b", "\ufffd")
    for accept, kind in (("*/*", "json"), ("text/xml", "xml"), ("application/xml;q=0.5, application/json", "json")):
        assert kind in user.get(APPS, headers={"Accept": accept}).headers["Content-Type"]


def test_tokens_and_secrets_reach_the_launch_context():
    token = Token(identifier=b"who", password=b"proof", kind="HDFS_DELEGATION_TOKEN", service="")
    credentials = {
        "tokens": {"entry": [{"key": "hdfs", "value": tokens.to_text(token)}]},
        "secrets": {"entry": [{"key": "url-safe", "value": "-_8"}, {"key": "usual", "value": "+/8="}]},
    }
    body = {"application-id": "application_1_0001", "am-container-spec": {"credentials": credentials}}
    found = tokens.Credentials.parse(bodies.Submission.model_validate(body).message().am_container_spec.tokens)
    assert found == tokens.Credentials({b"hdfs": token}, {b"url-safe": b"\xfb\xff", b"usual": b"\xfb\xff"})
